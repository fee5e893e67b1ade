package dev.gclens.model.mark;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.model.heap.Blocks;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ForkJoinPool;
import org.junit.jupiter.api.Test;

/** The oracle's heaps fit in one batch. This one takes many rounds of many. */
class MarkerTest {
    private static final long START = 1L << 40;
    private static final int PAGE = 4096;
    private static final int PAGES = 4000;
    private static final long[] SIZES = {16, 32, 48, 80};

    private final Pointers pointers = Pointers.anywhereInside(randomHeap());
    private final Heap heap = pointers.heap();

    @Test
    void marksWhatAPlainSearchReachesAndReportsEachCellOnce() {
        Marker marker = markerAtRoots();
        CellSet reached = marker.marks().copy();
        Deque<Integer> waiting = new ArrayDeque<>();
        reached.forEach(waiting::add);
        while (!waiting.isEmpty()) {
            heap.memory().forEachWord(heap.range(waiting.remove()), (_, value) -> {
                int cell = heap.cellAt(value);
                if (cell >= 0 && reached.add(cell)) {
                    waiting.add(cell);
                }
            });
        }

        int[] heard = {0};
        marker.drain((_, cells) -> heard[0] += Long.bitCount(cells));

        assertThat(reached.size()).isBetween(100_000, heap.allCells().size() - 100_000);
        assertThat(marker.marks().size()).isEqualTo(reached.size()).isEqualTo(heard[0]);
        assertThat(reached.removeAll(marker.marks()).isEmpty()).isTrue();
    }

    @Test
    void filterAndListenerHearTheSameOnAnyNumberOfThreads() {
        assertThat(hearsay(1)).hasSizeGreaterThan(10_000).isEqualTo(hearsay(5));
    }

    private List<Long> hearsay(int threads) {
        List<Long> heard = new ArrayList<>();
        CellSet suspects = heap.noCells();
        for (int group = 0; group < heap.groupCount(); group += 7) {
            suspects.addBits(group, 0x0101_0101L);
        }
        Marker marker = markerAtRoots();
        marker.filterBy(new EdgeFilter() {
            @Override
            public CellSet suspects() {
                return suspects;
            }

            @Override
            public boolean follows(int holder, long slot, long target) {
                heard.add(slot);
                return slot % 3 != 0;
            }
        });
        try (ForkJoinPool pool = new ForkJoinPool(threads)) {
            pool.submit(() -> marker.drain((group, cells) -> heard.add(cells + group)))
                    .join();
        }
        return heard;
    }

    private Marker markerAtRoots() {
        Marker marker = new Marker(pointers, heap.noCells());
        for (int page = 0; page < PAGES; page += 100) {
            marker.mark(heap.cellAt(START + (long) page * PAGE));
        }
        return marker;
    }

    /** A third of the words point to a neighbour or to anywhere, at a cell's base or inside it. */
    private static Heap randomHeap() {
        Random random = new Random(1);
        MemorySegment bytes = Arena.ofAuto().allocate((long) PAGES * PAGE, 8);
        for (long offset = 0; offset < bytes.byteSize(); offset += 8) {
            long target = random.nextBoolean() ? offset + random.nextInt(-300, 300) : random.nextInt(PAGES * PAGE);
            bytes.set(JAVA_LONG, offset, random.nextInt(3) == 0 ? START + (target & -16) : 0);
        }
        Blocks blocks = new Blocks();
        for (int page = 0; page < PAGES; page++) {
            long size = SIZES[random.nextInt(SIZES.length)];
            blocks.add(START + (long) page * PAGE, size, (int) (PAGE / size), new Kind("normal"), size);
        }
        return blocks.toHeap(new Memory(8, List.of(Mapping.anonymous(START, bytes))));
    }
}
