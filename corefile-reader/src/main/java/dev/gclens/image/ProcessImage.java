package dev.gclens.image;

import java.lang.foreign.Arena;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One stopped process. Closing it releases its memory, after which reads fail.
 *
 * @param program the executable's name without its folder; untrusted text
 * @param threads the main thread first, if it is still there, then by id
 * @param modules the executable first, then by address
 * @param initialStackPointer where the kernel put the argument count, or 0 if unknown; above it lie no frames
 * @param remarks sentences on what the snapshot lacks or what was refused, each with its remedy
 * @param arena owns the bytes of every mapping
 */
public record ProcessImage(
        Architecture architecture,
        int processId,
        String program,
        Memory memory,
        List<ThreadState> threads,
        List<LoadedModule> modules,
        long initialStackPointer,
        @Nullable FatalSignal fatalSignal,
        Captured captured,
        List<String> remarks,
        Arena arena)
        implements AutoCloseable {

    /** Empty if the snapshot does not show which module it is. */
    public Optional<LoadedModule> executable() {
        return modules.isEmpty() || !modules.getFirst().isExecutable()
                ? Optional.empty()
                : Optional.of(modules.getFirst());
    }

    public Optional<LoadedModule> moduleAt(long address) {
        for (LoadedModule module : modules) {
            if (module.contains(address)) {
                return Optional.of(module);
            }
        }
        return Optional.empty();
    }

    /** Whether an address lies in a module's executable segment. */
    public boolean isCode(long address) {
        for (LoadedModule module : modules) {
            for (LoadedModule.Segment segment : module.segments()) {
                if (segment.executable() && segment.range().contains(address)) {
                    return true;
                }
            }
        }
        return false;
    }

    @Override
    public void close() {
        arena.close();
    }
}
