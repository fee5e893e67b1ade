package dev.gclens.analyzer.atlas;

import dev.gclens.analyzer.atlas.BlockMap.Part;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.Territory;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** Makes a {@link BlockMap} from the bitmaps of marking, without reading the heap. */
final class Tiling {
    static final int MAX_TILES = 2048;
    private static final long PAGE = 4096;

    private final Heap heap;
    private final long tileBytes;
    private final long[] addresses;
    private final Map<Part, long[]> bytes = new EnumMap<>(Part.class);

    /** Each section by its start, and where it begins once they are laid end to end. */
    private final NavigableMap<Long, Placed> sections = new TreeMap<>();

    private record Placed(Range range, long position) {}

    private Tiling(Heap heap, RangeSet ranges) {
        this.heap = heap;
        this.tileBytes = Math.max(PAGE, Long.highestOneBit(Math.ceilDiv(ranges.length(), MAX_TILES) * 2 - 1));
        this.addresses = new long[(int) Math.ceilDiv(ranges.length(), tileBytes)];
        long position = 0;
        int tile = 0;
        for (Range range : ranges.ranges()) {
            sections.put(range.start(), new Placed(range, position));
            for (; tile * tileBytes < position + range.length(); tile++) {
                addresses[tile] = range.start() + tile * tileBytes - position;
            }
            position += range.length();
            add(range, Part.FREE, 1);
        }
    }

    /** All begins as free, and each part then takes its bytes from a less particular one. */
    static BlockMap of(Reachability reachability, CellSet hidden) {
        Territory territory = reachability.collector().territory();
        Tiling tiling = new Tiling(reachability.collector().heap(), territory.sections());
        territory.unmapped().ranges().forEach(range -> tiling.move(range, Part.FREE, Part.UNMAPPED));
        territory.blackListed().ranges().forEach(range -> tiling.move(range, Part.FREE, Part.BLACK_LISTED));
        tiling.takePages(reachability);
        tiling.takeCells(reachability, hidden);
        return tiling.map();
    }

    private void takePages(Reachability reachability) {
        long taken = 0;
        for (int group = 0; group < heap.groupCount(); group++) {
            int first = group * Heap.GROUP_SIZE;
            // A free-list allocator describes even its unused end as one cell.
            if (heap.size(first) > PAGE && reachability.cellsIn(group, CellState.FREE) == heap.cellsIn(group)) {
                continue;
            }
            long start = Math.max(taken, Addresses.alignDown(heap.address(first), PAGE));
            taken = Addresses.alignUp(
                    heap.range(first + Long.bitCount(heap.cellsIn(group)) - 1).end(), PAGE);
            move(new Range(start, taken), Part.FREE, Part.SCATTERED);
        }
    }

    private void takeCells(Reachability reachability, CellSet hidden) {
        CellSet wanted = reachability.finalizing().copy().addAll(hidden);
        for (int group = 0; group < heap.groupCount(); group++) {
            long reachable = reachability.cellsIn(group, CellState.REACHABLE);
            long unreachable = reachability.cellsIn(group, CellState.UNREACHABLE);
            take(group, reachable & wanted.bits(group), Part.LIVE);
            take(group, reachable & ~wanted.bits(group), Part.FALSELY_KEPT);
            take(group, unreachable & hidden.bits(group), Part.AT_RISK);
            take(group, unreachable & ~hidden.bits(group), Part.GARBAGE);
            take(group, reachability.cellsIn(group, CellState.POSSIBLE), Part.POSSIBLE);
            take(group, reachability.cellsIn(group, CellState.INTERNAL), Part.INTERNAL);
        }
    }

    /** Takes each run of neighbouring cells at once. */
    private void take(int group, long cells, Part part) {
        for (long left = cells; left != 0; left &= left + Long.lowestOneBit(left)) {
            int first = CellSet.lowest(group, left);
            int count = Long.numberOfTrailingZeros(~(left >>> first));
            move(Range.ofLength(heap.address(first), count * heap.size(first)), Part.SCATTERED, part);
        }
    }

    private void move(Range range, Part from, Part to) {
        add(range, from, -1);
        add(range, to, 1);
    }

    /** Leaves out whatever lies in no section. */
    private void add(Range range, Part part, int sign) {
        long[] tiles = bytes.computeIfAbsent(part, _ -> new long[addresses.length]);
        for (Map.Entry<Long, Placed> entry = sections.lowerEntry(range.end());
                entry != null && entry.getValue().range.overlaps(range);
                entry = sections.lowerEntry(entry.getKey())) {
            Range inside = entry.getValue().range.intersection(range);
            long position = entry.getValue().position + inside.start() - entry.getKey();
            for (long end = position + inside.length(); position < end; ) {
                int tile = (int) (position / tileBytes);
                long next = Math.min(end, (tile + 1) * tileBytes);
                tiles[tile] += sign * (next - position);
                position = next;
            }
        }
    }

    private BlockMap map() {
        List<BlockMap.Tile> tiles = new ArrayList<>();
        for (int tile = 0; tile < addresses.length; tile++) {
            Map<Part, Long> parts = new EnumMap<>(Part.class);
            for (Map.Entry<Part, long[]> part : bytes.entrySet()) {
                if (part.getValue()[tile] > 0) {
                    parts.put(part.getKey(), part.getValue()[tile]);
                }
            }
            tiles.add(new BlockMap.Tile(addresses[tile], Collections.unmodifiableMap(parts)));
        }
        return new BlockMap(tileBytes, tiles);
    }
}
