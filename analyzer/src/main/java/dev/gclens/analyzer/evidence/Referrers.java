package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Names;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Ranks;
import dev.gclens.model.mark.References;
import org.jspecify.annotations.Nullable;

/**
 * One word that points to each pointer-free cell, each cell with an unseen address, and each malloc chunk: a root's if
 * there is one, or else a live object's. The one pass over the heap that this takes is made at the first question.
 */
public final class Referrers {
    private final Collector collector;
    private final MallocHeap malloc;
    private final CellSet alive;
    private final CellSet withUnseenAddresses;
    private @Nullable Ranks ranks;
    private long[] byCell = new long[0];
    private long[] byChunk = new long[0];

    public Referrers(Collector collector, MallocHeap malloc, CellSet alive, CellSet withUnseenAddresses) {
        this.collector = collector;
        this.malloc = malloc;
        this.alive = alive;
        this.withUnseenAddresses = withUnseenAddresses;
    }

    /** The address of a word that points to the cell or chunk at {@code start}, or 0. */
    public long of(long start) {
        Ranks wanted = ranks();
        int cell = collector.heap().cellAt(start);
        int rank = cell < 0 ? -1 : wanted.rank(cell);
        int chunk = malloc.chunkAt(start);
        return rank >= 0 ? byCell[rank] : chunk >= 0 ? byChunk[chunk] : 0;
    }

    /** What the word at {@code slot} is a part of: a cell, a chunk, or else nothing but itself. */
    public Range containerOf(long slot) {
        int cell = collector.heap().cellAt(slot);
        int chunk = malloc.chunkAt(slot);
        return cell >= 0
                ? collector.heap().range(cell)
                : chunk >= 0 ? Range.ofLength(malloc.start(chunk), malloc.size(chunk)) : Range.ofLength(slot, 0);
    }

    /** A number that the same field of all records of one size share, as do the elements of one array, and all roots. */
    public long fieldAt(long slot) {
        Range container = containerOf(slot);
        if (container.isEmpty() || container.length() > Names.STEADY_SIZE) {
            return container.isEmpty() ? Long.signum(slot) : container.start();
        }
        return -(container.length() * Names.STEADY_SIZE + slot - container.start());
    }

    private Ranks ranks() {
        if (ranks == null) {
            Heap heap = collector.heap();
            CellSet wanted = withUnseenAddresses.copy();
            for (int group = 0; group < heap.groupCount(); group++) {
                wanted.addBits(group, heap.scanLength(group * Heap.GROUP_SIZE) == 0 ? heap.cellsIn(group) : 0);
            }
            ranks = new Ranks(wanted, heap.groupCount());
            byCell = new long[ranks.count()];
            byChunk = new long[malloc.count()];
            readAll(ranks);
        }
        return ranks;
    }

    private void readAll(Ranks wanted) {
        Memory.WordVisitor note = (slot, value) -> {
            noteCell(wanted, slot, collector.heap().cellAt(value));
            int chunk = malloc.chunkAt(value);
            if (chunk >= 0 && byChunk[chunk] == 0) {
                byChunk[chunk] = slot;
            }
        };
        collector.roots().stream()
                .filter(root -> root.certain() && root.thread() == null)
                .forEach(root -> root.forEachWord(collector.memory(), note));
        References references = collector.references();
        alive.forEach(cell -> {
            for (references.open(cell); references.advance(); ) {
                noteCell(wanted, references.slot(), references.target());
            }
        });
        collector.roots().stream()
                .filter(root -> root.certain() && root.thread() != null)
                .forEach(root -> root.forEachWord(collector.memory(), note));
        // Unscanned words come last, since many of them are leftovers.
        for (int chunk = 0; chunk < malloc.count(); chunk++) {
            collector.memory().forEachWord(Range.ofLength(malloc.start(chunk), malloc.size(chunk)), note);
        }
        withUnseenAddresses.forEach(cell -> {
            if (collector.census().isObject(cell)) {
                collector.memory().forEachWord(collector.heap().range(cell), note);
            }
        });
    }

    private void noteCell(Ranks wanted, long slot, int cell) {
        int rank = cell < 0 ? -1 : wanted.rank(cell);
        if (rank >= 0 && byCell[rank] == 0) {
            byCell[rank] = slot;
        }
    }
}
