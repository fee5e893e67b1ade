package dev.gclens.model.heap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CellSetTest {
    private static final int GROUPS = 3 * CellSet.PAGE_GROUPS + 5;

    @Test
    void setsThatSharePagesBehaveAsSeparateBitSets() {
        Random random = new Random(1);
        CellSet[] sets = {new CellSet(GROUPS), new CellSet(GROUPS), new CellSet(GROUPS)};
        BitSet[] expected = {new BitSet(), new BitSet(), new BitSet()};
        for (int step = 0; step < 3000; step++) {
            int one = random.nextInt(sets.length);
            int other = random.nextInt(sets.length);
            int cell = Math.floorMod(
                    random.nextInt(4) * CellSet.PAGE_GROUPS * Heap.GROUP_SIZE + random.nextInt(-3, 3),
                    GROUPS * Heap.GROUP_SIZE);
            switch (random.nextInt(10)) {
                case 0 -> {
                    sets[one] = sets[other].copy();
                    expected[one] = (BitSet) expected[other].clone();
                }
                case 1 -> {
                    sets[one].addAll(sets[other]);
                    expected[one].or(expected[other]);
                }
                case 2 -> {
                    sets[one].removeAll(sets[other]);
                    expected[one].andNot(expected[other]);
                }
                case 3 -> {
                    sets[one].retainAll(sets[other]);
                    expected[one].and(expected[other]);
                }
                case 4 -> {
                    sets[one].remove(cell);
                    expected[one].clear(cell);
                }
                default -> {
                    assertThat(sets[one].add(cell)).isEqualTo(!expected[one].get(cell));
                    expected[one].set(cell);
                }
            }
            for (int i = 0; i < sets.length; i++) {
                BitSet members = new BitSet();
                sets[i].forEach(members::set);
                assertThat(members).isEqualTo(expected[i]);
                assertThat(sets[i].size()).isEqualTo(expected[i].cardinality());
            }
        }
    }
}
