package dev.gclens.image.core;

import dev.gclens.image.Architecture;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.ThreadState;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Note;
import dev.gclens.image.elf.ProgramHeader;
import java.util.List;

/** Reads an ELF core as the kernel, gdb or qemu-user writes it. */
public final class CoreReader {
    private static final int MAX_SEGMENTS = 2_000_000;
    private static final int MAX_NOTE_BYTES = 1 << 30;

    private CoreReader() {}

    public static ProcessParts read(ElfFile core) {
        Architecture architecture = core.architecture().orElseThrow(() -> unsupported(core));
        if (core.programHeaderCount() > MAX_SEGMENTS) {
            throw new SnapshotException("the core claims " + core.programHeaderCount() + " segments, and the limit is "
                    + MAX_SEGMENTS + ": if it is damaged, take it again");
        }
        List<ProgramHeader> headers = core.programHeaders();
        if (headers.size() < core.programHeaderCount()) {
            throw cutShort();
        }
        CoreNotes notes = new CoreNotes(architecture, notes(core, headers));
        List<ThreadState> threads = notes.threads();
        if (threads.isEmpty()) {
            throw damaged("it lists no Linux threads");
        }
        CoreMappings mappings = new CoreMappings(core, headers, notes);
        mappings.dropBlanked(notes.isByDebugger() ? threads : List.of());
        return new ProcessParts(
                architecture,
                notes.processId(),
                notes.command(),
                List.copyOf(mappings.mappings()),
                mappings.unmodified(),
                notes.auxiliaryVector(),
                threads,
                notes.fatalSignal(),
                notes.captured(),
                mappings.remarks());
    }

    private static List<Note> notes(ElfFile core, List<ProgramHeader> headers) {
        for (ProgramHeader header : headers) {
            if (header.type() == ProgramHeader.NOTE) {
                if (header.fileSize() > MAX_NOTE_BYTES) {
                    throw damaged("its notes claim over 1 GiB");
                }
                // Without all the notes, a thread could be absent and nothing would show it.
                if (core.bytes(header).byteSize() < header.fileSize()) {
                    throw cutShort();
                }
                return core.notes(header);
            }
        }
        return List.of();
    }

    private static SnapshotException unsupported(ElfFile core) {
        return new SnapshotException("the core is from an unsupported processor (" + 8 * core.wordSize()
                + "-bit ELF machine " + core.machine() + "): use one from x86-64, aarch64 or i386");
    }

    private static SnapshotException cutShort() {
        return new SnapshotException("the core is cut short before the end of its list of threads: take a whole one,"
                + " after `ulimit -c unlimited` and with enough free disk space");
    }

    static SnapshotException damaged(String reason) {
        return new SnapshotException("the core is damaged (" + reason + "): copy it or take it again");
    }
}
