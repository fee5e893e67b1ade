package dev.gclens.analyzer.result;

import java.util.List;
import java.util.Set;

/**
 * Which cells to list. A cell must meet every part; an empty list or text asks nothing.
 *
 * @param type text in the name of the type, or else in a description such as {@code 32-byte object}
 * @param isWholeType whether {@code type} must be all of that name
 * @param site text in a call that allocated it, such as a function's name or {@code list.c:12}
 * @param retainer a root, a variable or an object that it hangs from in the dominator tree
 * @param directly whether it must hang from that with no other object between them
 */
public record ObjectQuery(
        Set<CellState> states,
        List<String> kinds,
        long minSize,
        long maxSize,
        String type,
        boolean isWholeType,
        String site,
        String retainer,
        boolean directly,
        Order order) {

    /** The program's objects, in address order. */
    public static final ObjectQuery OBJECTS = new ObjectQuery(
            Set.of(CellState.REACHABLE, CellState.POSSIBLE, CellState.UNREACHABLE),
            List.of(),
            0,
            Long.MAX_VALUE,
            "",
            false,
            "",
            "",
            false,
            Order.ADDRESS);

    /** Sizes fall, and addresses rise. */
    public enum Order implements Labelled {
        ADDRESS,
        SIZE,
        RETAINED
    }

    public ObjectQuery {
        states = Set.copyOf(states);
        kinds = List.copyOf(kinds);
    }

    public ObjectQuery inStates(Set<CellState> wanted) {
        return new ObjectQuery(wanted, kinds, minSize, maxSize, type, isWholeType, site, retainer, directly, order);
    }

    public ObjectQuery ofType(String name) {
        return new ObjectQuery(states, kinds, minSize, maxSize, name, !name.isEmpty(), site, retainer, directly, order);
    }

    public ObjectQuery below(String root, boolean onlyDirectly) {
        return new ObjectQuery(states, kinds, minSize, maxSize, type, isWholeType, site, root, onlyDirectly, order);
    }

    public ObjectQuery sortedBy(Order wanted) {
        return new ObjectQuery(states, kinds, minSize, maxSize, type, isWholeType, site, retainer, directly, wanted);
    }
}
