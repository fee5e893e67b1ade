package dev.gclens.image.open;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gclens.image.SnapshotException;
import dev.gclens.image.elf.ElfFile;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a file is, going by its first bytes and never by its name. */
enum FileKind {
    CORE,
    /** An executable, a library or an object file. */
    OTHER_ELF,
    MANIFEST,
    TEXT,
    /** Perhaps packed or an archive, which only Commons Compress can tell. */
    UNKNOWN;

    static final int HEAD_SIZE = 4096;

    private static final int TYPE_OFFSET = 16;

    private static final String MACH_O = "a Mach-O file from macOS, and only Linux cores can be read: run the program"
            + " on Linux, or have it write a raw snapshot";
    private static final String UTF_16 = "text in UTF-16: save it as UTF-8";

    /** Files that people give by mistake. Each character stands for one byte. */
    private static final List<Mistake> MISTAKES = List.of(
            new Mistake("\u00cf\u00fa\u00ed\u00fe", MACH_O),
            new Mistake("\u00ce\u00fa\u00ed\u00fe", MACH_O),
            new Mistake("MDMP", "a minidump, and only ELF cores can be read: take a core with `gclens capture`"),
            new Mistake("JAVA PROFILE", "an hprof dump of a Java heap: open it with a Java heap analyser"),
            new Mistake("ProblemType: ", "an Apport report: run apport-unpack on it, and give the file CoreDump"),
            new Mistake(
                    "\u007fELF\u0001\u0002", "from a big-endian processor: use a core from x86-64, aarch64 or i386"),
            new Mistake(
                    "\u007fELF\u0002\u0002", "from a big-endian processor: use a core from x86-64, aarch64 or i386"),
            new Mistake("\u00ff\u00fe", UTF_16),
            new Mistake("\u00fe\u00ff", UTF_16));

    private record Mistake(String magic, String explanation) {}

    static byte[] head(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            return input.readNBytes(HEAD_SIZE);
        }
    }

    static FileKind of(byte[] head) {
        Optional<ElfFile> elf = ElfFile.parse(MemorySegment.ofArray(head));
        if (elf.isPresent()) {
            return elf.get().type() == ElfFile.CORE ? CORE : OTHER_ELF;
        }
        String start = new String(head, ISO_8859_1);
        for (byte value : head) {
            if (value >= 0 && value < ' ' && !Character.isWhitespace(value)) {
                return UNKNOWN;
            }
        }
        String content = start.replace("\u00ef\u00bb\u00bf", "").strip();
        boolean isJson = content.startsWith("{") || content.startsWith("//") || content.startsWith("/*");
        return isJson ? MANIFEST : TEXT;
    }

    /** Also for one that is cut short within its first header. */
    static boolean beginsLikeCore(byte[] head) {
        return ElfFile.hasMagic(MemorySegment.ofArray(head))
                && (head.length <= TYPE_OFFSET || head[TYPE_OFFSET] == ElfFile.CORE);
    }

    /** Like {@link #of}, but a file that is known to be no snapshot is refused as what it is. */
    static FileKind ofSnapshot(byte[] head, String name) {
        String start = new String(head, ISO_8859_1);
        for (Mistake mistake : MISTAKES) {
            if (start.startsWith(mistake.magic())) {
                throw new SnapshotException(name + " is " + mistake.explanation());
            }
        }
        FileKind kind = of(head);

        if (kind == OTHER_ELF) {
            throw new SnapshotException(name + " is an executable or a library, not a core: give a core of it, or check"
                    + " it as it runs with `gclens run -- PROGRAM`");
        }
        if (kind != CORE && start.startsWith("\u007fELF")) {
            throw new SnapshotException(name + " is an ELF file that is cut short or damaged: take the core again");
        }
        return kind;
    }
}
