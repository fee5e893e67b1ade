package dev.gclens.image.trace.copy;

import dev.gclens.image.trace.copy.CorePlan.Extent;
import dev.gclens.image.trace.linux.Proc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;

/**
 * Room for a process's touched pages, one after another, on their way to a file. Getting fresh memory takes several
 * times as long as filling it, so the room is made before the process is stopped.
 */
public final class PackedCopy implements AutoCloseable {
    private static final long SLACK = 16 << 20;

    private final Arena arena = Arena.ofShared();
    private final MemorySegment room;

    /** Makes no room if the machine cannot spare it. */
    public PackedCopy(int process) {
        String status = Proc.path(process, "status");
        long present = Proc.size(status, "VmRSS") + Proc.size(status, "VmSwap");
        long wanted = present + present / 16 + SLACK;
        room = arena.allocate(FreeMemory.canSpare(wanted) ? wanted : 0);
    }

    /** Copies the pages of a stopped process, and says whether there was room. */
    public boolean fill(CorePlan plan) throws IOException {
        boolean fits = plan.bytesToRead() <= room.byteSize();
        if (fits) {
            plan.readInto(this::place);
        }
        return fits;
    }

    /** The plan is the one that this was filled from. */
    public void save(CorePlan plan, Path file) throws IOException {
        plan.write(file, this::place);
    }

    @Override
    public void close() {
        arena.close();
    }

    private MemorySegment place(Extent extent) {
        return room.asSlice(extent.bytesBefore(), extent.range().length());
    }
}
