package dev.gclens.image;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** An immutable set of addresses, searched in logarithmic time. */
public final class RangeSet {
    public static final RangeSet EMPTY = new RangeSet(List.of());

    private final List<Range> ranges;
    private final long[] starts;
    private final long[] ends;

    public RangeSet(Collection<Range> members) {
        ranges = List.copyOf(Range.union(members));
        starts = new long[ranges.size()];
        ends = new long[ranges.size()];
        for (int i = 0; i < ends.length; i++) {
            starts[i] = ranges.get(i).start();
            ends[i] = ranges.get(i).end();
        }
    }

    /** Sorted, and neither touching nor overlapping. */
    public List<Range> ranges() {
        return ranges;
    }

    /** From the first address to the last, gaps included. */
    public Range bounds() {
        return ranges.isEmpty()
                ? Range.EMPTY
                : new Range(ranges.getFirst().start(), ranges.getLast().end());
    }

    /** How many addresses are in the set. */
    public long length() {
        long length = 0;
        for (Range range : ranges) {
            length += range.length();
        }
        return length;
    }

    public boolean contains(long address) {
        return ends.length > 0
                && address >= starts[0]
                && address < ends[ends.length - 1]
                && starts[firstEndingAbove(address)] <= address;
    }

    public boolean overlaps(Range range) {
        int index = firstEndingAbove(range.start());
        return index < ends.length && ranges.get(index).overlaps(range);
    }

    /** The parts of {@code range} that are not in this set, in order. */
    public List<Range> gapsIn(Range range) {
        List<Range> gaps = new ArrayList<>();
        long from = range.start();
        for (int i = firstEndingAbove(from); i < ends.length && ranges.get(i).start() < range.end(); i++) {
            if (ranges.get(i).start() > from) {
                gaps.add(new Range(from, ranges.get(i).start()));
            }
            from = ends[i];
        }
        if (from < range.end()) {
            gaps.add(new Range(from, range.end()));
        }
        return gaps;
    }

    private int firstEndingAbove(long address) {
        int found = Arrays.binarySearch(ends, address);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
