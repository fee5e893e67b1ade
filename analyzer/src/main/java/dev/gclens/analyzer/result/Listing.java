package dev.gclens.analyzer.result;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The cells that a query chose, of which there may be too many to hold. It lasts as long as its snapshot is open. */
public interface Listing {
    Tally total();

    /** Whether its cells have their retained sizes. */
    boolean hasRetainedSizes();

    /** Visits up to {@code count} cells in the query's order, after leaving out {@code skipped}. */
    void forEach(long skipped, long count, Consumer<Cell> visitor);

    default List<Cell> page(long skipped, int count) {
        List<Cell> cells = new ArrayList<>();
        forEach(skipped, count, cells::add);
        return cells;
    }
}
