package dev.gclens.analyzer.watch;

import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.SystemCall;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;

/**
 * Looks for a collector that has not been seen to start. It maps its first heap as it starts, and can be recognised
 * within a few further calls. That also tells its own later mappings from the program's: they have the same caller.
 */
public final class Probes {
    /** Every build of bdwgc begins its warnings with this. */
    public static final String COLLECTOR_MESSAGE = "GC Warning: ";

    /** A variable that is 0 until the collector has a heap. */
    public static final String HEAP_END = "GC_greatest_plausible_heap_addr";

    private static final int AFTER_MAPPING = 2;

    private int left;
    private long collectorsCaller;

    Probes forChild() {
        Probes child = new Probes();
        child.collectorsCaller = collectorsCaller;
        return child;
    }

    /** For each call until the collector is found. A {@code look} says whether it could be afforded. */
    public void calling(
            Tracee process, SystemCall call, OptionalLong heapEnd, BooleanSupplier look, BooleanSupplier isFound) {
        boolean isDue = left > 0;
        left -= isDue ? 1 : 0;

        boolean mayHaveHeap = heapEnd.isEmpty() || process.word(heapEnd.getAsLong()) != 0;
        boolean wasSkipped = isDue && mayHaveHeap && !look.getAsBoolean();
        if (wasSkipped) {
            collectorsCaller = 0;
        } else if (call.asksForMemory() && !isFound.getAsBoolean()) {
            collectorsCaller = caller(process, call);
        }
        left = call.asksForMemory() ? AFTER_MAPPING : left;
    }

    boolean isCollectors(Tracee process, SystemCall call) {
        return call.kind() == SystemCall.Kind.MAP
                && collectorsCaller != 0
                && process.word(call.stackPointer()) == collectorsCaller;
    }

    /** Where {@code mmap} will return to, or 0 if that is not on top of the stack. */
    private static long caller(Tracee process, SystemCall call) {
        long word = call.kind() == SystemCall.Kind.MAP ? process.word(call.stackPointer()) : 0;
        boolean isCode = LiveMapping.listed(process.memory().thread()).stream()
                .anyMatch(region -> region.isExecutable()
                        && region.isFile()
                        && region.range().contains(word));
        return isCode ? word : 0;
    }
}
