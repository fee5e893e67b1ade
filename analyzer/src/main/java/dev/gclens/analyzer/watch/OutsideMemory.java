package dev.gclens.analyzer.watch;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.Proc;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Lists the memory of a stopped process, outside its collector's heap, in which the program may hold pointers. */
final class OutsideMemory {
    /** From this size on, a mapping is read only if the kernel says that some of it is in memory. */
    private static final long VAST = 256L << 20;

    private static final long LARGEST_GUARD = 1 << 20;

    // The mappings seldom change from one collection to the next.
    private String listing = "";
    private List<LiveMapping> mappings = List.of();

    List<Range> of(Tracee process, List<ThreadState> threads, RangeSet collectors, ScreenLayout layout)
            throws IOException {
        String text = Proc.read(Proc.path(process.memory().thread(), "maps"));
        if (text.isEmpty()) {
            throw new IOException("it has ended, or has made itself not dumpable");
        }
        if (!text.equals(listing)) {
            listing = text;
            mappings = LiveMapping.parse(text);
        }
        List<Range> ranges = among(process, mappings, threads, collectors, layout);
        boolean needsFlags = ranges.stream().anyMatch(range -> range.length() >= VAST) || text.contains(" /dev/");
        return needsFlags
                ? among(
                        process,
                        LiveMapping.measured(process.memory().thread()).stream()
                                .filter(mapping -> !mapping.isReadable() || mapping.isWorthReading())
                                .toList(),
                        threads,
                        collectors,
                        layout)
                : ranges;
    }

    private static List<Range> among(
            Tracee process,
            List<LiveMapping> mappings,
            List<ThreadState> threads,
            RangeSet collectors,
            ScreenLayout layout) {
        List<Range> ranges = new ArrayList<>();
        LiveMapping below = null;
        for (LiveMapping mapping : mappings) {
            // Memory that was filled and then protected can hold pointers too.
            boolean isData = mapping.isWritable()
                    || (mapping.isReadable()
                            && !mapping.isExecutable()
                            && mapping.name().isEmpty());
            if (isData) {
                boolean isStack = mapping.name().equals("[stack]") || (below != null && guards(below, mapping));
                for (Range used : isStack
                        ? List.of(inUse(mapping.range(), threads, layout.stacks()))
                        : withoutDeadFrames(process, mapping.range(), threads, layout.stacks())) {
                    collectors
                            .gapsIn(used)
                            .forEach(part -> ranges.addAll(layout.passedOver().gapsIn(part)));
                }
            }
            below = mapping;
        }
        return ranges;
    }

    /** From glibc 2.42 stacks share a mapping with their guards, which show that a known stack is still one. */
    private static List<Range> withoutDeadFrames(
            Tracee process, Range mapping, List<ThreadState> threads, RangeSet knownStacks) {
        if (!knownStacks.overlaps(mapping)) {
            return List.of(mapping);
        }
        List<Range> dead = knownStacks.ranges().stream()
                .filter(stack -> mapping.contains(stack) && process.memory().bytes(stack.start() - 1, 1).length == 0)
                .map(stack -> new Range(
                        stack.start(), inUse(stack, threads, knownStacks).start()))
                .toList();
        return new RangeSet(dead).gapsIn(mapping);
    }

    private static boolean guards(LiveMapping guard, LiveMapping stack) {
        return !guard.isReadable()
                && !guard.isFile()
                && guard.range().end() == stack.range().start()
                && guard.range().length() <= LARGEST_GUARD;
    }

    /** A stack that no thread is on is a finished thread's, or a marker's. What lies above may be another mapping. */
    private static Range inUse(Range mapping, List<ThreadState> threads, RangeSet knownStacks) {
        List<Range> unknown = knownStacks.gapsIn(mapping);
        long start = unknown.isEmpty() ? mapping.end() : unknown.getFirst().start();
        long lowest = Long.MAX_VALUE;
        for (ThreadState thread : threads) {
            lowest = mapping.contains(thread.stackPointer()) ? Math.min(lowest, thread.stackPointer()) : lowest;
        }
        return new Range(lowest == Long.MAX_VALUE ? start : lowest, mapping.end());
    }
}
