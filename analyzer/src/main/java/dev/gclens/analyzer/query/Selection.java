package dev.gclens.analyzer.query;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** The cells that meet a query, as a bitmap. Only the page that is asked for is ever sorted. */
final class Selection implements Listing {
    private static final int LEAST_BATCH = 4096;

    private final Explorer explorer;
    private final Heap heap;
    private final ObjectQuery query;
    private final CellSet cells;
    private final Tally total;

    Selection(Explorer explorer, ObjectQuery query) {
        this.explorer = explorer;
        this.heap = explorer.subject.heap();
        this.query = query;
        this.cells = query.retainer().isEmpty() ? heap.allCells() : explorer.below(query.retainer(), query.directly());
        if (!query.site().isEmpty()) {
            cells.retainAll(explorer.subject.sites().cellsFrom(query.site()));
        }
        Map<String, Boolean> verdicts = new HashMap<>();
        long objects = 0;
        long bytes = 0;
        for (int group = 0; group < heap.groupCount(); group++) {
            long chosen =
                    cells.bits(group) == 0 || !hasWantedShape(group) ? 0 : cells.bits(group) & inWantedState(group);
            if (!query.type().isEmpty()) {
                chosen = explorer.types.matching(group, chosen, this::isWantedType, verdicts);
            }
            cells.setBits(group, chosen);
            objects += Long.bitCount(chosen);
            bytes += Long.bitCount(chosen) * heap.size(group * Heap.GROUP_SIZE);
        }
        this.total = new Tally(objects, bytes);
    }

    @Override
    public Tally total() {
        return total;
    }

    @Override
    public boolean hasRetainedSizes() {
        return query.order() == ObjectQuery.Order.RETAINED;
    }

    @Override
    public void forEach(long skipped, long count, Consumer<Cell> visitor) {
        int end =
                (int) Math.min(total.objects(), Math.min(skipped, total.objects()) + Math.min(count, total.objects()));
        if (query.order() == ObjectQuery.Order.ADDRESS) {
            for (int position = 0, cell = cells.next(0); position < end; position++, cell = cells.next(cell + 1)) {
                if (position >= skipped) {
                    visitor.accept(explorer.cell(cell, false));
                }
            }
        } else if (end > 0) {
            long[] keys = first(end);
            for (long position = skipped; position < end; position++) {
                visitor.accept(explorer.cell((int) keys[(int) position], hasRetainedSizes()));
            }
        }
    }

    /** At least the {@code count} least keys, in order. The groups are tried from the most promising on. */
    private long[] first(int count) {
        IntUnaryOperator size = cell -> Float.floatToRawIntBits((float) heap.size(cell));
        IntUnaryOperator weight = hasRetainedSizes() ? explorer.sizes()::weight : size;
        IntUnaryOperator heaviest = hasRetainedSizes() ? explorer.sizes()::mostInGroupOf : size;
        long[] promises = IntStream.range(0, heap.groupCount())
                .filter(group -> cells.bits(group) != 0)
                .mapToLong(group -> key(heaviest, group * Heap.GROUP_SIZE))
                .sorted()
                .toArray();
        long[] keys = new long[(int) Math.min(total.objects(), 2L * count + LEAST_BATCH)];
        int filled = 0;
        long bound = Long.MAX_VALUE;
        for (int i = 0; i < promises.length && promises[i] < bound; i++) {
            int group = (int) promises[i] / Heap.GROUP_SIZE;
            for (long left = cells.bits(group); left != 0; left &= left - 1) {
                if (filled == keys.length) {
                    Arrays.sort(keys);
                    filled = count;
                    bound = keys[count - 1];
                }
                keys[filled++] = key(weight, CellSet.lowest(group, left));
            }
        }
        Arrays.sort(keys, 0, filled);
        return keys;
    }

    /** The heavier cell has the lesser key, whose low half is the cell. */
    private static long key(IntUnaryOperator weight, int cell) {
        return (long) -weight.applyAsInt(cell) << 32 | cell;
    }

    private boolean hasWantedShape(int group) {
        int first = group * Heap.GROUP_SIZE;
        return heap.size(first) >= query.minSize()
                && heap.size(first) <= query.maxSize()
                && (query.kinds().isEmpty()
                        || query.kinds().stream().anyMatch(heap.kind(first).name()::equalsIgnoreCase));
    }

    private long inWantedState(int group) {
        long wanted = 0;
        for (CellState state : query.states()) {
            wanted |= explorer.reachability.cellsIn(group, state);
        }
        return wanted;
    }

    private boolean isWantedType(String name) {
        return query.isWholeType() ? name.equals(query.type()) : name.contains(query.type());
    }
}
