package dev.gclens.image.trace.copy;

import dev.gclens.image.trace.linux.Proc;

/** Keeps a copy from taking the memory that the process itself needs. */
final class FreeMemory {
    private static final long TRIFLE = 64L << 20;

    private FreeMemory() {}

    /** Whether taking so much leaves the machine, and the container if there is one, room to spare. */
    static boolean canSpare(long bytes) {
        if (bytes <= TRIFLE) {
            return true;
        }
        String limit = Proc.read("/sys/fs/cgroup/memory.max").strip();
        boolean isLimited = !limit.isEmpty() && !limit.equals("max");
        return bytes < Proc.size("/proc/meminfo", "MemAvailable") / 2
                && (!isLimited || bytes < Long.parseLong(limit) / 4);
    }
}
