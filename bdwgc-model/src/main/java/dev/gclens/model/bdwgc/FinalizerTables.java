package dev.gclens.model.bdwgc;

import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hash tables of finalizers and of disappearing links, and the queue of finalizers that are due. An entry begins
 * with a hidden address that hashes to its bucket, which is how the tables are recognised.
 */
final class FinalizerTables {
    // Fields of an entry, in words.
    static final int NEXT = 1;
    private static final int FUNCTION = 2;
    private static final int LINKED_OBJECT = 2;
    private static final int FINALIZER_WORDS = 6;

    private final Tables tables;
    private final Heap heap;
    private final Variables variables;
    private final Orderings orderings;
    private final List<Finalizer> registered = new ArrayList<>();
    private final List<Finalizer> queued = new ArrayList<>();
    private final Map<Long, List<Long>> linksByHolder = new HashMap<>();
    private final List<Root> roots = new ArrayList<>();
    private final CellSet cells;
    private long finalizerHolder;

    FinalizerTables(Tables tables, Heap heap, Variables variables) {
        this.tables = tables;
        this.heap = heap;
        this.variables = variables;
        this.orderings = new Orderings(tables, variables);
        this.cells = heap.noCells();
        for (Range holders : tables.tableHolders()) {
            tables.memory().forEachWord(holders, (slot, value) -> {
                boolean isNew = tables.cellSizeAt(value, KindTable.NORMAL) > 0 && !cells.contains(heap.cellAt(value));
                if (isNew && (readQueue(value) || readTable(slot, value))) {
                    Range word = Range.ofLength(slot, tables.geometry().word());
                    roots.add(Root.of(RootKind.COLLECTOR, "the collector's finalizers and weak links", word));
                }
            });
        }
    }

    /** The tables and their entries. */
    CellSet cells() {
        return cells;
    }

    /** The variables that point to them. */
    List<Root> roots() {
        return roots;
    }

    /** The variables that point to a table of links which is not empty. */
    List<Long> linkTables() {
        return List.copyOf(linksByHolder.keySet());
    }

    /** The variable that points to the table of finalizers, or 0 while that is empty. */
    long finalizerTable() {
        return finalizerHolder;
    }

    Finalization finalization() {
        boolean keepsChildren = variables.flag("GC_java_finalization").orElse(true);
        // From 8.2 the tables of long and of short links, three words each, precede that of finalizers.
        long longLinks = variables
                .address("GC_ll_hashtbl")
                .orElse(finalizerHolder - tables.geometry().words(6));
        List<Finalization.ShortLink> shortLinks = new ArrayList<>();
        List<Range> all = new ArrayList<>();
        linksByHolder.forEach((holder, entries) -> {
            for (long entry : entries) {
                Range link =
                        Range.ofLength(hiddenField(entry, 0), tables.geometry().word());
                int cell = heap.cellAt(hiddenField(entry, LINKED_OBJECT));
                all.add(link);
                if (holder != longLinks && cell >= 0) {
                    // A typed array's last word, which leads to its descriptor, is a link to the array itself.
                    boolean describes = heap.scanLength(cell) < 0
                            && link.end() == heap.range(cell).end();
                    shortLinks.add(new Finalization.ShortLink(describes ? heap.range(cell) : link, cell));
                }
            }
        });
        return new Finalization(registered, queued, queueState(), keepsChildren, new RangeSet(all), shortLinks);
    }

    /** Each collection counts the bytes that it queues, so a longer queue has waited through one. */
    private Finalization.Queue queueState() {
        long bytes = 0;
        for (Finalizer finalizer : queued) {
            bytes += heap.size(finalizer.cell()) + tables.geometry().words(FINALIZER_WORDS);
        }
        long latest = tables.arrays().bytesFinalized();
        if (bytes <= latest) {
            return Finalization.Queue.FRESH;
        }
        boolean onDemand = variables.flag("GC_finalize_on_demand").orElse(bytes >= 2 * latest);
        boolean notified = variables.hasClientCallback("GC_finalizer_notifier", "GC_set_finalizer_notifier");
        return onDemand && !notified ? Finalization.Queue.NEGLECTED : Finalization.Queue.LAGGING;
    }

    private boolean readQueue(long first) {
        // A queued entry no longer hides its object.
        for (long entry = first; entry != 0; entry = tables.field(entry, NEXT)) {
            Finalizer finalizer = finalizerAt(entry, tables.field(entry, 0));
            if (finalizer == null || !cells.add(finalizer.entry())) {
                return entry != first;
            }
            queued.add(finalizer);
        }
        return true;
    }

    private boolean readTable(long holder, long table) {
        // The cell may be larger than the table, but not twice as large, except for the very smallest.
        long words =
                tables.cellSizeAt(table, KindTable.NORMAL) / tables.geometry().word();
        int most = 63 - Long.numberOfLeadingZeros(words);
        for (int bits = most; bits >= Math.max(0, most - 1); bits--) {
            if (hashesWith(table, bits)) {
                cells.add(heap.cellAt(table));
                for (long bucket = 0; bucket < 1L << bits; bucket++) {
                    readChain(holder, tables.field(table, bucket));
                }
                return true;
            }
        }
        return false;
    }

    /** Whether there are entries, and the first of each chain lies in its bucket. */
    private boolean hashesWith(long table, int bits) {
        boolean any = false;
        for (long bucket = 0; bucket < 1L << bits; bucket++) {
            long entry = tables.field(table, bucket);
            if (entry != 0) {
                long key = hiddenField(entry, 0);
                boolean placed = bucketOf(key, bits) == bucket;
                if (!placed || tables.cellSizeAt(entry, KindTable.NORMAL) == 0 || (key >>> 57) != 0) {
                    return false;
                }
                any = true;
            }
        }
        return any;
    }

    static long bucketOf(long key, int bits) {
        return (key >>> 3 ^ key >>> (3 + bits)) & ((1L << bits) - 1);
    }

    private void readChain(long holder, long first) {
        long entry = first;
        while (tables.cellSizeAt(entry, KindTable.NORMAL) > 0 && cells.add(heap.cellAt(entry))) {
            long key = hiddenField(entry, 0);
            Finalizer finalizer = finalizerAt(entry, key);
            if (finalizer != null) {
                registered.add(finalizer);
                finalizerHolder = holder;
            } else {
                linksByHolder.computeIfAbsent(holder, _ -> new ArrayList<>()).add(entry);
            }
            entry = tables.field(entry, NEXT);
        }
    }

    private long hiddenField(long entry, int position) {
        return tables.geometry().reveal(tables.field(entry, position));
    }

    /** Null unless the entry is a finalizer's, for an object at that address. */
    private @Nullable Finalizer finalizerAt(long entry, long object) {
        Release release = tables.release();
        int cell = heap.cellStartingAt(object);
        long procedure = tables.field(entry, release.finalizerOrdering);
        if (cell < 0
                || tables.cellSizeAt(entry, KindTable.NORMAL)
                        < tables.geometry().words(FINALIZER_WORDS)
                || !orderings.mayBe(procedure)) {
            return null;
        }
        // GC_realloc may widen a large object after its finalizer was registered.
        long size = tables.field(entry, release.finalizerSize);
        if (size != heap.size(cell) && (size <= tables.geometry().maxSmall() || size > heap.size(cell))) {
            return null;
        }
        long clientData = entry + tables.geometry().words(release.finalizerClientData);
        return new Finalizer(
                cell, heap.cellAt(entry), tables.field(entry, FUNCTION), clientData, orderings.of(procedure));
    }
}
