package dev.gclens.analyzer.marking;

import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.mark.References;
import org.jspecify.annotations.Nullable;

/**
 * The queue of a breadth-first search. A level's first cells keep their order, so that ties go to the better root. The
 * rest of a wide level is a bitmap, which takes little memory and is served in address order.
 */
final class Frontier {
    private static final int LISTED = 1 << 14;

    /** So many listed cells are fetched together, so that their cache misses overlap. */
    private static final int AHEAD = 128;

    private final Heap heap;
    private final References references;
    private Level current = new Level();
    private Level following = new Level();

    private static final class Level {
        final int[] listed = new int[LISTED];
        int size;
        int served;

        @Nullable
        CellSet rest;

        int restFrom;
    }

    Frontier(Heap heap, References references) {
        this.heap = heap;
        this.references = references;
    }

    void add(int cell) {
        if (following.size < LISTED) {
            following.listed[following.size++] = cell;
        } else {
            following.rest = following.rest == null ? heap.noCells() : following.rest;
            following.rest.add(cell);
        }
    }

    /** -1 if there is none. */
    int take() {
        int cell = takeFrom(current);
        if (cell >= 0) {
            return cell;
        }
        Level spent = current;
        spent.size = 0;
        spent.served = 0;
        spent.rest = null;
        spent.restFrom = 0;
        current = following;
        following = spent;
        return takeFrom(current);
    }

    private int takeFrom(Level level) {
        if (level.served < level.size) {
            if (level.served % AHEAD == 0 && level.size > 1) {
                references.fetch(level.listed, level.served, Math.min(level.size, level.served + AHEAD));
            }
            return level.listed[level.served++];
        }
        int cell = level.rest == null ? -1 : level.rest.next(level.restFrom);
        level.restFrom = cell + 1;
        return cell;
    }
}
