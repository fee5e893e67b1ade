package dev.gclens.analyzer.leaks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.model.heap.Blocks;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.mark.References;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class ComponentsTest {
    private static final long START = 0x10000;
    private static final int EDGES = 2;
    private static final int CELL = 8 * EDGES;

    @Property(seed = "1", tries = 200)
    void agreesWithReachability(@ForAll long seed, @ForAll @IntRange(min = 1, max = 90) int count) {
        Random random = new Random(seed);
        long[] words = new long[count * EDGES];
        boolean[][] reaches = new boolean[count][count];
        for (int slot = 0; slot < words.length; slot++) {
            int target = random.nextInt(count * 3 / 2 + 1);
            if (target < count) {
                words[slot] = START + (long) target * CELL;
                reaches[slot / EDGES][target] = true;
            }
        }
        for (int via = 0; via < count; via++) {
            for (int from = 0; from < count; from++) {
                for (int to = 0; to < count; to++) {
                    reaches[from][to] |= reaches[from][via] && reaches[via][to];
                }
            }
        }

        Blocks blocks = new Blocks();
        blocks.add(START, CELL, count, new Kind("normal"), CELL);
        Heap heap = blocks.toHeap(new Memory(8, List.of(Mapping.anonymous(START, MemorySegment.ofArray(words)))));
        Pointers pointers = new Pointers(heap, BitSet.valueOf(new long[] {1}), heap.noCells(), Pointers.Mask.NONE);
        Components components = new Components(new References(pointers), heap.allCells(), heap.groupCount());

        for (int one = 0; one < count; one++) {
            boolean onCycle = false;
            for (int other = 0; other < count; other++) {
                boolean mutual = one != other && reaches[one][other] && reaches[other][one];
                assertThat(components.together(one, other)).isEqualTo(mutual || one == other);
                onCycle |= mutual;
            }
            assertThat(components.isOnCycle(one)).isEqualTo(onCycle);
        }
    }
}
