package dev.gclens.image.trace;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.ProcessMemory;
import java.io.IOException;
import java.util.stream.LongStream;

/** Does the work of a large {@code memset} to zero, so that the pages which were never touched stay so. */
final class LargeClearing {
    /** Below this, a stop takes longer than the page faults that it saves. */
    static final int LEAST_BYTES = 256 << 10;

    private static final int PIECE = 1 << 20;

    private LargeClearing() {}

    /** Either clears the memory and leaves the call nothing to do, or leaves the call as it is. */
    static void spareUntouchedPages(Detours.Call call, ProcessMemory memory) {
        Range range = Range.ofLength(call.argument(0), call.argument(2));
        if ((byte) call.argument(1) != 0 || range.length() < LEAST_BYTES) {
            return;
        }
        try {
            RangeSet touched = new RangeSet(memory.touched(range.inWholePages(ProcessMemory.PAGE)));
            if (2 * touched.length() < range.length()
                    && startsAsZeros(range, memory)
                    && touched.ranges().stream().allMatch(run -> clear(run.intersection(range), memory))) {
                call.setArgument(2, 0);
            }
        } catch (IOException ended) {
            // Then the call will not be made.
        }
    }

    private static boolean startsAsZeros(Range range, ProcessMemory memory) {
        return new RangeSet(LiveMapping.listed(memory.thread()).stream()
                        .filter(mapping -> !mapping.isFile() && !mapping.isShared() && mapping.isWritable())
                        .map(LiveMapping::range)
                        .toList())
                .gapsIn(range)
                .isEmpty();
    }

    private static boolean clear(Range range, ProcessMemory memory) {
        return LongStream.iterate(range.start(), at -> at < range.end(), at -> at + PIECE)
                .allMatch(at -> memory.write(at, new byte[(int) Math.min(PIECE, range.end() - at)]));
    }
}
