package dev.gclens.model.mark;

import dev.gclens.image.Range;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import dev.gclens.model.roots.Root;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Marks all that given cells reach. It may be fed and drained again and again, so that an analysis marks in stages.
 *
 * <p>It works in rounds. All cores scan a round's {@link Batch}es, and then one thread settles them in order. So the
 * marks, and all that a filter or a listener hears, are the same on any number of cores.
 */
public final class Marker {
    private static final int BATCHES_PER_ROUND = 32;

    /** A very large cell's words are looked up this many bytes at a time. */
    private static final int PIECE = 256 << 10;

    private final Heap heap;
    private final Pointers pointers;
    private final int wordSize;
    private final CellSet marks;
    private final GreyCells grey;
    private final List<Batch> batches = new ArrayList<>();
    private final CellSet opaque;
    private boolean lackedMemory;
    private boolean scansOpaqueCells;
    private @Nullable EdgeFilter filter;

    /** Hears of the cells that a drain has scanned, each once. */
    @FunctionalInterface
    public interface Listener {
        void scanned(int group, long cells);
    }

    /** Goes on from {@code marks}, which it changes. */
    public Marker(Pointers pointers, CellSet marks) {
        this.heap = pointers.heap();
        this.pointers = pointers;
        this.wordSize = heap.memory().wordSize();
        this.marks = marks;
        this.grey = new GreyCells(heap);
        this.opaque = heap.noCells();
    }

    /** A marker that has done all that this one has, and goes its own way. This one must be drained. */
    public Marker fork() {
        Marker fork = new Marker(pointers, marks.copy());
        fork.opaque.addAll(opaque);
        fork.lackedMemory = lackedMemory;
        fork.scansOpaqueCells = scansOpaqueCells;
        return fork;
    }

    public CellSet marks() {
        return marks;
    }

    /** The cells met so far that only the client's own mark procedure can scan. */
    public CellSet opaqueCells() {
        return opaque;
    }

    /** Whether the snapshot lacked words that should have been scanned. */
    public boolean lackedMemory() {
        return lackedMemory;
    }

    public void filterBy(@Nullable EdgeFilter filter) {
        this.filter = filter;
    }

    /** Marks a cell, to be scanned by the next drain. Does nothing for -1. */
    public void mark(int cell) {
        if (cell >= 0 && marks.add(cell)) {
            grey.add(cell);
        }
    }

    /** Marks what a root refers to. */
    public void markFrom(Root root) {
        root.forEachWord(heap.memory(), (slot, value) -> mark(Location.cell(pointers.resolve(root, value))));
    }

    /** Marks what a cell refers to, and not the cell itself. */
    public void markContents(int cell) {
        long base = heap.address(cell);
        boolean suspect = filter != null && filter.suspects().contains(cell);
        long offset = heap.nextSlot(cell, 0);
        if (offset >= 0 && heap.home(cell) == null && !heap.memory().has(base, heap.size(cell))) {
            lackedMemory = true;
        }
        long length = heap.scanLength(cell);
        if (length > Batch.MAX_SIZE && base % wordSize == 0) {
            Range scanned = Range.ofLength(base, length);
            if (suspect || length < PIECE) {
                heap.memory()
                        .forEachWordIn(scanned, pointers.window(), (slot, value) -> follow(cell, slot, value, suspect));
            } else {
                markLarge(scanned);
            }
            return;
        }
        for (; offset >= 0; offset = heap.nextSlot(cell, offset + wordSize)) {
            follow(cell, base + offset, heap.word(cell, offset), suspect);
        }
        if (offset == CellLayout.OPAQUE) {
            opaque.add(cell);
            if (scansOpaqueCells) {
                markWhole(cell);
            }
        }
    }

    /** Marks what any word of a cell refers to, whatever its layout says. */
    public void markWhole(int cell) {
        heap.memory().forEachWord(heap.range(cell), (slot, value) -> mark(Location.cell(pointers.resolve(value))));
    }

    /** Takes all words of the opaque cells as references, from now on and for those already met. */
    public void scanOpaqueCellsWhole() {
        scansOpaqueCells = true;
        opaque.forEach(this::markWhole);
    }

    public void drain() {
        drain((group, cells) -> {});
    }

    /** Scans until no marked cell is left unscanned. */
    public void drain(Listener listener) {
        while (grey.groupCount() > 0) {
            grey.order();
            int count = fillBatches();
            CellSet suspects = filter == null ? null : filter.suspects();
            if (count == 1) {
                batches.getFirst().scan(suspects);
            } else {
                batches.subList(0, count).parallelStream().forEach(batch -> batch.scan(suspects));
            }
            for (int i = 0; i < count; i++) {
                settle(batches.get(i), listener);
            }
        }
    }

    private int fillBatches() {
        int count = 0;
        for (; count < BATCHES_PER_ROUND && grey.groupCount() > 0; count++) {
            if (count == batches.size()) {
                batches.add(new Batch(pointers, marks));
            }
            batches.get(count).fill(grey);
        }
        return count;
    }

    private void settle(Batch batch, Listener listener) {
        settle(batch.lookups);
        for (int i = 0; i < batch.groupCount; i++) {
            for (long left = batch.irregular[i]; left != 0; left &= left - 1) {
                markContents(CellSet.lowest(batch.groups[i], left));
            }
            listener.scanned(batch.groups[i], batch.cells[i]);
        }
    }

    private void settle(Lookups found) {
        markAll(found.targets, found.targetCount);
        for (int i = 0; i < found.interiorCount; i++) {
            long slot = found.interiorSlots[i];
            follow(heap.cellAt(slot), slot, heap.memory().word(slot), false);
        }
        found.clear();
    }

    private void markLarge(Range scanned) {
        Lookups lookups = new Lookups(pointers, marks);
        for (long start = scanned.start(); start < scanned.end(); start += PIECE) {
            heap.memory()
                    .forEachWordIn(Range.ofLength(start, PIECE).intersection(scanned), pointers.window(), lookups::add);
            lookups.flush();
            settle(lookups);
        }
    }

    private void markAll(int[] cells, int count) {
        for (int i = 0; i < count; i++) {
            mark(cells[i]);
        }
    }

    private void follow(int holder, long slot, long value, boolean suspect) {
        long target = pointers.resolve(value);
        if (target < 0 || marks.contains(Location.cell(target))) {
            return;
        }
        if (filter == null || (!suspect && Location.offset(target) == 0) || filter.follows(holder, slot, target)) {
            mark(Location.cell(target));
        }
    }
}
