package dev.gclens.analyzer.result;

import java.util.List;

/**
 * What a heap script did, by the names of its objects.
 *
 * @param heap the objects that are left, in allocation order
 */
public record Simulation(List<Cycle> cycles, List<String> heap) {
    public Simulation {
        cycles = List.copyOf(cycles);
        heap = List.copyOf(heap);
    }

    /**
     * One {@code gc}.
     *
     * @param number from 1
     * @param marked depth first from the roots
     * @param finalized those whose finalizers ran, and that a later collection frees
     * @param freed in allocation order
     */
    public record Cycle(int number, List<String> marked, List<String> finalized, List<String> freed, long freedBytes) {
        public Cycle {
            marked = List.copyOf(marked);
            finalized = List.copyOf(finalized);
            freed = List.copyOf(freed);
        }
    }
}
