package dev.gclens.image;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** The addresses from {@code start} up to, and not including, {@code end}. Empty if the end is not above the start. */
public record Range(long start, long end) {
    public static final Range EMPTY = new Range(0, 0);

    public static Range ofLength(long start, long length) {
        return new Range(start, start + length);
    }

    public long length() {
        return isEmpty() ? 0 : end - start;
    }

    public boolean isEmpty() {
        return end <= start;
    }

    public boolean contains(long address) {
        return address >= start && address < end;
    }

    public boolean contains(Range other) {
        return other.start >= start && other.end <= end;
    }

    public boolean overlaps(Range other) {
        return Math.max(start, other.start) < Math.min(end, other.end);
    }

    public Range intersection(Range other) {
        return new Range(Math.max(start, other.start), Math.min(end, other.end));
    }

    public Range inWholePages(long pageSize) {
        return new Range(Addresses.alignDown(start, pageSize), Addresses.alignUp(end, pageSize));
    }

    /** The same addresses as {@code ranges}, as sorted ranges that neither touch nor overlap. */
    public static List<Range> union(Collection<Range> ranges) {
        List<Range> sorted = new ArrayList<>(ranges);
        sorted.sort(Comparator.comparingLong(Range::start));
        List<Range> merged = new ArrayList<>();
        for (Range range : sorted) {
            if (range.isEmpty()) {
                continue;
            }
            if (!merged.isEmpty() && range.start <= merged.getLast().end) {
                Range last = merged.removeLast();
                merged.add(new Range(last.start, Math.max(last.end, range.end)));
            } else {
                merged.add(range);
            }
        }
        return merged;
    }

    @Override
    public String toString() {
        return Addresses.hex(start) + "-" + Addresses.hex(end);
    }
}
