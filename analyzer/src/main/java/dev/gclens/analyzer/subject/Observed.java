package dev.gclens.analyzer.subject;

import dev.gclens.image.Allocation;
import dev.gclens.image.CallStack;
import dev.gclens.image.Memory;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * What a tracer knows that no snapshot shows.
 *
 * @param isTraced whether each collection is checked as it happens
 * @param isJemallocZeroing whether jemalloc has taken the setting that makes it clear what it hands out
 * @param followed by address, the words that the program later loaded and followed, each with the stack of just then
 * @param allocations gives those that are known to be still the same; asked only if a site is wanted
 */
public record Observed(
        boolean isTraced,
        boolean isAtEndOfMarking,
        boolean isJemallocZeroing,
        Map<Long, CallStack.Copied> followed,
        Function<Memory, List<Allocation>> allocations) {
    public static final Observed NOTHING = new Observed(false, false, false, Map.of(), _ -> List.of());
}
