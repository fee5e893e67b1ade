package dev.gclens.model.bdwgc;

import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** GC_threads: 256 chains of records, hashed by pthread id. A build without threads has none. */
record ThreadTable(Range table, List<ThreadRecord> records) {
    private static final int SLOTS = 256;
    private static final int MAX_THREADS = 1 << 20;

    /**
     * The table among the collector's variables with a record for one of the {@code ids}, or a main thread.
     */
    static Optional<ThreadTable> find(Tables tables, Variables variables, Set<Long> ids) {
        Geometry geometry = tables.geometry();
        OptionalLong named = variables.address("GC_threads");
        List<Long> starts = new ArrayList<>();
        named.ifPresent(starts::add);
        for (Range range : tables.variables()) {
            tables.memory().forEachWord(range, (slot, address) -> {
                boolean placed = tables.cellSizeAt(address, KindTable.NORMAL) > 0 || isNear(tables, address);
                ThreadRecord record = placed ? ThreadRecord.read(tables, address) : null;
                if (record != null && (ids.isEmpty() ? record.stackEnd() == 0 : ids.contains(record.id()))) {
                    starts.add(slot - geometry.words(slotOf(record.id(), true)));
                    starts.add(slot - geometry.words(slotOf(record.id(), false)));
                }
            });
        }
        ThreadTable best = null;
        for (long start : new LinkedHashSet<>(starts)) {
            // Releases from 8.0 fold more of a 64-bit id into the hash.
            boolean folded = geometry.word() == 8 && tables.release() != Release.V7_6;
            ThreadTable table = read(tables, start, folded);
            table = table != null ? table : read(tables, start, !folded);
            if (table != null && (best == null || table.records.size() > best.records.size())) {
                best = table;
            }
        }
        return Optional.ofNullable(best);
    }

    /** The first thread's record is one of the collector's variables. */
    private static boolean isNear(Tables tables, long address) {
        return Math.abs(address - tables.arrays().extent().start()) < 4 << 20;
    }

    private static @Nullable ThreadTable read(Tables tables, long start, boolean folded) {
        List<ThreadRecord> records = new ArrayList<>();
        Set<Long> seen = new HashSet<>();
        for (int slot = 0; slot < SLOTS; slot++) {
            for (long address = tables.field(start, slot); address != 0; address = tables.field(address, 0)) {
                ThreadRecord record = ThreadRecord.read(tables, address);
                if (!seen.add(address) || seen.size() > MAX_THREADS) {
                    return null;
                }
                // A record is linked before it is filled in, so a young one may lack its id or its stack.
                boolean young =
                        tables.cellSizeAt(address, KindTable.NORMAL) > 0 && (record == null || record.id() == 0);
                if (record != null && record.id() != 0 && slotOf(record.id(), folded) == slot) {
                    records.add(record);
                } else if (!young) {
                    return null;
                }
            }
        }
        return records.isEmpty()
                ? null
                : new ThreadTable(Range.ofLength(start, tables.geometry().words(SLOTS)), records);
    }

    private static int slotOf(long id, boolean folded) {
        long mixed = id ^ id >>> 8;
        return (int) (mixed ^ (folded ? mixed : id) >>> 16) & (SLOTS - 1);
    }
}
