package dev.gclens.model.mark;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import dev.gclens.model.roots.Root;
import java.util.BitSet;

/** A collector's rules for taking a word as a reference to a cell. */
public final class Pointers {
    private final Heap heap;
    private final boolean allInterior;
    private final boolean[] validOffsets;
    private final CellSet firstBlockOnly;
    private final Mask mask;

    /** What a build does to a word before it looks at it. */
    public record Mask(long bits, int shift) {
        public static final Mask NONE = new Mask(-1, 0);

        public long apply(long value) {
            return (value & bits) << shift;
        }

        public boolean isNone() {
            return bits == -1 && shift == 0;
        }
    }

    /**
     * Makes the rules.
     *
     * @param validOffsets the offsets below a block's size that count; if all do, so do all later ones
     * @param firstBlockOnly large cells that only a pointer into their first block keeps
     */
    public Pointers(Heap heap, BitSet validOffsets, CellSet firstBlockOnly, Mask mask) {
        this.heap = heap;
        this.allInterior = validOffsets.nextClearBit(0) >= heap.blockSize();
        this.validOffsets = new boolean[heap.blockSize()];
        this.firstBlockOnly = firstBlockOnly;
        this.mask = mask;
        for (int offset = 0; offset < heap.blockSize(); offset++) {
            this.validOffsets[offset] = validOffsets.get(offset);
        }
    }

    /** The rule that any address inside a cell refers to it. */
    public static Pointers anywhereInside(Heap heap) {
        BitSet offsets = new BitSet();
        offsets.set(0, heap.blockSize());
        return new Pointers(heap, offsets, heap.noCells(), Mask.NONE);
    }

    public Heap heap() {
        return heap;
    }

    public boolean allInterior() {
        return allInterior;
    }

    /** Whether interior pointers count, but for some cells only within their first block. */
    public boolean hasFirstBlockOnlyCells() {
        return allInterior && !firstBlockOnly.isEmpty();
    }

    public Mask mask() {
        return mask;
    }

    /** The values outside of which no word is a reference, as {@link Memory#forEachWordIn} takes them. */
    public Range window() {
        return mask.isNone() ? heap.bounds() : new Range(1, 0);
    }

    /** The {@link Location} that a word of an object or of static data refers to. */
    public long resolve(long value) {
        long location = heap.locate(mask.apply(value));
        int offset = Location.offset(location);
        if (offset <= 0) {
            return location;
        }
        boolean valid = offset < validOffsets.length
                ? validOffsets[offset]
                : allInterior && !firstBlockOnly.contains(Location.cell(location));
        return valid ? location : Location.NONE;
    }

    /** Replaces the first {@code count} words with what they {@linkplain #resolve(long) refer to}. */
    public void resolveAll(long[] words, int count) {
        for (int i = 0; i < count; i++) {
            words[i] = resolve(words[i]);
        }
    }

    /** The {@link Location} that a word refers to where any address inside a cell counts, as on some stacks. */
    public long resolveEagerly(long value) {
        long location = heap.locate(mask.apply(value));
        return location >= 0 ? location : heap.locate(value);
    }

    public long resolve(Root root, long value) {
        return root.eager() ? resolveEagerly(value) : resolve(value);
    }
}
