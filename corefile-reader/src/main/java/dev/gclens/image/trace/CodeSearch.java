package dev.gclens.image.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import dev.gclens.image.trace.linux.Libc;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.Proc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells which libraries a process has by messages in its files, which works for static and stripped programs too. Each
 * file is searched once.
 */
final class CodeSearch {
    private static final String LEAK_SANITIZER_MESSAGE = "LeakSanitizer does not work under ptrace";

    private static final long LARGEST_FREESTANDING_CODE = 512 << 10;

    private final String wantedMessage;
    private final Map<Object, Set<Library>> byFile = new HashMap<>();
    private final Set<Object> plainExecutables = new HashSet<>();

    enum Library {
        WANTED,
        LEAK_SANITIZER
    }

    CodeSearch(String wantedMessage) {
        this.wantedMessage = wantedMessage;
    }

    /** Looks in the executable alone, which is all that a process has loaded at its exec. */
    Set<Library> inExecutable(int thread) {
        return in(Proc.path(thread, "exe"));
    }

    Set<Library> inLoadedFiles(int thread) {
        Set<Library> found = EnumSet.noneOf(Library.class);
        for (LiveMapping region : LiveMapping.listed(thread)) {
            if (region.isExecutable() && region.isFile()) {
                found.addAll(in(Proc.path(thread, "root") + Proc.decode(region.name())));
            }
        }
        return found;
    }

    /** Notes that this process's executable has started without loading anything of interest. */
    void rememberAsPlain(int thread) {
        try {
            plainExecutables.add(identity(Path.of(Proc.path(thread, "exe"))));
        } catch (IOException gone) {
            // Then it is followed through its start once more.
        }
    }

    boolean isKnownAsPlain(int thread) {
        try {
            return plainExecutables.contains(identity(Path.of(Proc.path(thread, "exe"))));
        } catch (IOException gone) {
            return false;
        }
    }

    private Set<Library> in(String name) {
        try {
            Path file = Path.of(name);
            Object identity = identity(file);
            Set<Library> found = byFile.get(identity);
            if (found == null) {
                found = search(file);
                byFile.put(identity, found);
            }
            return found;
        } catch (IOException | InvalidPathException unreadable) {
            return Set.of();
        }
    }

    private Set<Library> search(Path file) throws IOException {
        Set<Library> found = EnumSet.noneOf(Library.class);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment bytes = ElfFile.map(file, arena);
            if (contains(bytes, wantedMessage)
                    || ElfFile.parse(bytes).filter(CodeSearch::isFreestanding).isPresent()) {
                found.add(Library.WANTED);
            }
            if (contains(bytes, LEAK_SANITIZER_MESSAGE)) {
                found.add(Library.LEAK_SANITIZER);
            }
        }
        return found;
    }

    /** A small program without a C library has only the runtime that its compiler wrote, whose collector has no message. */
    private static boolean isFreestanding(ElfFile file) {
        return file.type() == ElfFile.EXECUTABLE
                && file.programHeader(ProgramHeader.DYNAMIC).isEmpty()
                && file.programHeader(ProgramHeader.TLS).isEmpty()
                && file.programHeaders().stream()
                                .filter(ProgramHeader::executable)
                                .mapToLong(ProgramHeader::fileSize)
                                .sum()
                        < LARGEST_FREESTANDING_CODE;
    }

    private static boolean contains(MemorySegment bytes, String message) {
        return Libc.memmem(bytes.address(), bytes.byteSize(), message.getBytes(US_ASCII), message.length()) != 0;
    }

    private static Object identity(Path file) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
        if (!attributes.isRegularFile()) {
            throw new IOException("not a regular file");
        }
        return List.of(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size());
    }
}
