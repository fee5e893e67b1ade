package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.image.malloc.MallocTuning;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.linux.MissingLink;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.model.Family;
import java.util.List;
import java.util.Optional;

/**
 * Has a process's allocators fill the memory that they hand out, so that a pointer found there is the program's. Both
 * would then fill a vast allocation too, so each is changed only where its calls of {@code memset} can be overseen.
 *
 * @param clearingFlag the collector's, for its pointer-free cells
 */
record Cleaning(
        long clearingFlag, List<Long> collectorsMemset, Optional<MallocTuning> malloc, List<Long> mallocsMemset) {
    /** jemalloc reads its settings from the link's target as it starts, and then lets the environment override them. */
    static final MissingLink JEMALLOC_SETTINGS = new MissingLink("/etc/malloc.conf", "zero:true");

    /** malloc fills what it hands out with the complement. */
    private static final int PERTURB_TO_ZEROS = 0xFF;

    private static final List<String> OWN_SETTINGS =
            List.of("MALLOC_PERTURB_=", "glibc.malloc.perturb=", "glibc.malloc.tcache_count=");

    /** Empty once the collector has freed a block, since its objects' addresses may lie anywhere by then. */
    static Optional<Cleaning> of(Subject subject) {
        if (!(subject.collector().family() instanceof Family.Bdwgc bdwgc)
                || !subject.census().neverReused()) {
            return Optional.empty();
        }
        Optional<MallocTuning> malloc = MallocTuning.find(subject.image(), subject.symbols())
                .filter(_ -> subject.malloc().allocator() == MallocHeap.Allocator.GLIBC
                        || subject.malloc().allocator() == MallocHeap.Allocator.UNUSED);
        return Optional.of(new Cleaning(
                bdwgc.clearingFlag(),
                memsetOfModuleAt(bdwgc.clearingFlag(), subject),
                malloc.filter(tuning -> tuning.isAsShipped(subject.memory())),
                malloc.map(tuning -> memsetOfModuleAt(tuning.cacheLimit(), subject))
                        .orElse(List.of())));
    }

    static boolean isJemallocZeroing(Tracee process) {
        return process.hasReadSuppliedLink()
                && process.environment().stream()
                        .noneMatch(variable -> variable.matches("\\w*MALLOC_CONF=.*\\bzero:false.*"));
    }

    void applyTo(Tracee process, SiteRecorder sites) {
        ProcessMemory memory = process.memory();
        boolean cleansCells = oversee(collectorsMemset, process);
        if (cleansCells) {
            memory.write(clearingFlag, Integer.BYTES, 1);
        }
        boolean hasOwnSettings = process.environment().stream()
                .anyMatch(variable -> OWN_SETTINGS.stream().anyMatch(variable::contains));
        boolean cleansChunks = malloc.isPresent() && !hasOwnSettings && oversee(mallocsMemset, process);
        if (cleansChunks) {
            memory.write(malloc.get().perturbByte(), Integer.BYTES, PERTURB_TO_ZEROS);
            memory.write(malloc.get().cacheLimit(), Long.BYTES, 0);
        }
        sites.begin(cleansChunks ? mallocsMemset : List.of(), cleansCells ? collectorsMemset : List.of());
    }

    private static boolean oversee(List<Long> pointers, Tracee process) {
        return !pointers.isEmpty() && pointers.stream().allMatch(process.detours()::overseeMemset);
    }

    private static List<Long> memsetOfModuleAt(long address, Subject subject) {
        return subject.image()
                .moduleAt(address)
                .map(module -> subject.symbols().pointersTo("memset", module))
                .orElse(List.of());
    }
}
