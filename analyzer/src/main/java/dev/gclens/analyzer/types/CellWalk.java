package dev.gclens.analyzer.types;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.image.debug.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;

/**
 * Carries types through a whole heap, from where the bounded walk left off. It keeps no way back to a variable, and its
 * stack holds a plain object as a number and a reference, so it makes nothing that lasts for each cell.
 */
final class CellWalk implements PointerScan.Visitor {
    private final PointerScan scan;
    private final LongToIntFunction cellAt;
    private final CellTypes types;
    private final Map<Type, int[]> idsByElement = new HashMap<>();
    private final Deque<Rest> arrays = new ArrayDeque<>();
    private final List<Type> pendingTypes = new ArrayList<>();
    private final Longs pendingStarts = new Longs();

    private record Rest(Region region, long from) {}

    CellWalk(PointerScan scan, int cellCount, LongToIntFunction cellAt) {
        this.scan = scan;
        this.cellAt = cellAt;
        this.types = new CellTypes(cellCount, cellAt);
    }

    CellTypes run(List<View> known) {
        // Last to first by address, so that a cell is named for what lies at its start.
        for (View view : known.reversed()) {
            int cell = view.hop() == null ? -1 : cellAt.applyAsInt(view.region().start());
            if (cell >= 0 && (types.typeOf(cell) == 0 || !view.region().isBytes())) {
                types.set(cell, idOf(view.region()));
            }
        }
        for (View view : known) {
            array(view.region());
            drain();
        }
        return types;
    }

    @Override
    public void pointer(long slot, Type type, long value, boolean proven) {
        int cell = cellAt.applyAsInt(value);
        Region target =
                cell < 0 || types.typeOf(cell) != 0 ? null : scan.layouts().target(type, value);
        if (target != null) {
            types.set(cell, idOf(target));
            push(target);
        }
    }

    @Override
    public void container(Contents contents, boolean proven) {
        // One cell may hold several buffers, such as a map's keys and values.
        int claimed = -1;
        for (Contents.Buffer buffer : contents.buffers()) {
            int cell = scan.layouts().isFreed(buffer)
                    ? -1
                    : cellAt.applyAsInt(buffer.region().start());
            if (cell >= 0 && types.typeOf(cell) == 0) {
                types.set(cell, idOf(buffer.region()));
                claimed = cell;
            }
            if (cell >= 0 && cell == claimed) {
                array(buffer.region());
            }
        }
    }

    @Override
    public void array(Region elements) {
        if (scan.layouts().of(elements.element()).hasPointers()) {
            arrays.push(new Rest(elements, 0));
        }
    }

    private void push(Region target) {
        if (target.isIndexed() || target.end() != target.startOf(1)) {
            array(target);
            return;
        }
        pendingStarts.add(target.start());
        pendingTypes.add(target.element());
    }

    private void drain() {
        while (!pendingTypes.isEmpty() || !arrays.isEmpty()) {
            if (!pendingTypes.isEmpty()) {
                Type type = pendingTypes.removeLast();
                long start = pendingStarts.removeLast();
                scan.scan(Region.single(start, start + type.size(), type, Region.Shape.POINTEE, true), 0, 1, this);
                continue;
            }
            Rest rest = arrays.pop();
            long to = rest.from() + PointerScan.BATCH;
            if (to < rest.region().length()) {
                arrays.push(new Rest(rest.region(), to));
            }
            scan.scan(rest.region(), rest.from(), to, this);
        }
    }

    /** Each element type has two names: that of one value, and that of an array. */
    private int idOf(Region region) {
        int[] ids = idsByElement.computeIfAbsent(region.element(), _ -> new int[2]);
        int which = region.isArray(scan.store()) ? 1 : 0;
        if (ids[which] == 0) {
            ids[which] = types.typeNamed(region.objectName(scan.store()));
            types.describe(ids[which], region.aloneUnlessArray(scan.store()));
        }
        return ids[which];
    }
}
