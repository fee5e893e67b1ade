package dev.gclens.analyzer.profile;

import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The cells of one kind and size, which share their free lists. */
final class SizeClass {
    private static final int FEWEST_CELLS = 2;
    private static final int MOST_CELLS = 16;
    private static final double LEAST_CHANCE = 0.1;

    /** How fast the estimate of survival follows the samples. */
    private static final double ADAPTATION = 0.02;

    /** The bytes of the handouts that were seen since the samples were last weighed. */
    long seenBytes;

    /** The samples that were drawn since then. */
    final List<Sample> drawn = new ArrayList<>();

    /** Those from before, which stand in while there are no others. */
    List<Sample> earlier = List.of();

    /** Whether they have had to. */
    boolean isOverdue;

    private double survival = 0.3;

    /** Live bytes matter most, so the classes whose cells survive get most of the samples. */
    boolean wantsDraw(RandomGenerator random) {
        return (drawn.isEmpty() && (isOverdue || earlier.isEmpty())) || random.nextDouble() < LEAST_CHANCE + survival;
    }

    boolean isUnsampled() {
        return drawn.isEmpty() && earlier.isEmpty();
    }

    int cellsToDraw() {
        return (int) Math.min(MOST_CELLS, FEWEST_CELLS + 2 * MOST_CELLS * survival);
    }

    /** One of its samples has met its first collection. */
    void survived(boolean hasSurvived) {
        survival += ADAPTATION * ((hasSurvived ? 1 : 0) - survival);
    }
}
