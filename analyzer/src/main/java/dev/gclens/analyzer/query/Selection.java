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
import java.util.stream.LongStream;

/** The cells that meet a query, as a bitmap. Only the page that is asked for is ever sorted. */
final class Selection implements Listing {
    private static final int LEAST_BATCH = 4096;
    private static final int PARTS = 8;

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

    /** At least the {@code count} least keys, in order. A key has the cell in its low half. */
    private long[] first(int count) {
        IntUnaryOperator weight = hasRetainedSizes()
                ? explorer.sizes()::weight
                : cell -> Float.floatToRawIntBits((float) heap.size(cell));
        int parts = Math.min(PARTS, Math.ceilDiv(heap.groupCount(), CellSet.PAGE_GROUPS));
        int share = Math.ceilDiv(heap.groupCount(), parts);
        return IntStream.range(0, parts)
                .parallel()
                .mapToObj(part -> first(count, part * share, Math.min(heap.groupCount(), (part + 1) * share), weight))
                .flatMapToLong(LongStream::of)
                .sorted()
                .toArray();
    }

    private long[] first(int count, int fromGroup, int toGroup, IntUnaryOperator weight) {
        long[] keys =
                new long[(int) Math.min((long) (toGroup - fromGroup) * Heap.GROUP_SIZE, 2L * count + LEAST_BATCH)];
        int size = 0;
        long bound = Long.MAX_VALUE;
        for (int group = fromGroup; group < toGroup; group++) {
            for (long left = cells.bits(group); left != 0; left &= left - 1) {
                int cell = CellSet.lowest(group, left);
                long key = (long) -weight.applyAsInt(cell) << 32 | cell;
                if (key < bound) {
                    if (size == keys.length) {
                        Arrays.sort(keys);
                        size = count;
                        bound = keys[count - 1];
                    }
                    keys[size++] = key;
                }
            }
        }
        return Arrays.copyOf(keys, size);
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
