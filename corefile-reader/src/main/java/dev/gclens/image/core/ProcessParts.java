package dev.gclens.image.core;

import dev.gclens.image.Architecture;
import dev.gclens.image.Captured;
import dev.gclens.image.FatalSignal;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a core, a manifest or the kernel tells of a process, before its modules are known.
 *
 * @param command the program's name, used if no executable is found
 * @param mappings in any order, without overlaps; code that is {@code MISSING} will be read from matching files
 * @param unmodified writable or relocated parts of mapped files that are known to equal the file all the same
 */
public record ProcessParts(
        Architecture architecture,
        int processId,
        String command,
        List<Mapping> mappings,
        RangeSet unmodified,
        AuxiliaryVector auxiliaryVector,
        List<ThreadState> threads,
        @Nullable FatalSignal fatalSignal,
        Captured captured,
        List<String> remarks) {

    public ProcessParts withRemark(String remark) {
        List<String> more = new ArrayList<>(remarks);
        more.add(remark);
        return new ProcessParts(
                architecture,
                processId,
                command,
                mappings,
                unmodified,
                auxiliaryVector,
                threads,
                fatalSignal,
                captured,
                more);
    }

    /**
     * Finds the modules and their files.
     *
     * @param beside files that came with the snapshot, under any name, and folders to search by name
     * @param knownZeros saved memory that need not be read
     * @param arena owns the mappings' bytes, and will own the files
     */
    public ProcessImage assemble(
            ImageOptions options, List<Path> beside, Instant takenAt, RangeSet knownZeros, Arena arena) {
        ModuleFiles files = new ModuleFiles(options, beside, takenAt, arena);
        ModuleSearch search = new ModuleSearch(this, files);
        List<LoadedModule> modules = search.modules();
        Memory memory = search.memory(knownZeros);

        List<ThreadState> ordered = new ArrayList<>(threads);
        ordered.sort(Comparator.comparingInt(thread -> thread.id() == processId ? Integer.MIN_VALUE : thread.id()));
        List<String> allRemarks = new ArrayList<>(remarks);
        for (Mapping mapping : memory.mappings()) {
            if (mapping.writable()
                    && mapping.content() == Mapping.Content.MISSING
                    && unmodified.contains(mapping.start())) {
                allRemarks.add("The core leaves out writable memory that is shared or mapped from a file:"
                        + " to include it, run `echo 0x3f > /proc/PID/coredump_filter` first.");
                break;
            }
        }
        allRemarks.addAll(files.remarks());
        boolean named = !modules.isEmpty()
                && modules.getFirst().isExecutable()
                && !modules.getFirst().name().isEmpty();
        return new ProcessImage(
                architecture,
                processId,
                named ? modules.getFirst().name() : command,
                memory,
                List.copyOf(ordered),
                modules,
                auxiliaryVector.initialStackPointer(memory),
                fatalSignal,
                captured,
                List.copyOf(allRemarks),
                arena);
    }
}
