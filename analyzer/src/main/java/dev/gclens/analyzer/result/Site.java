package dev.gclens.analyzer.result;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Code that has a part in a finding, as a traced run has seen it.
 *
 * @param calls innermost first, without the allocator's own; empty if it is unknown
 */
public record Site(Role role, List<Call> calls) {
    public Site {
        calls = List.copyOf(calls);
    }

    /** What the code did. */
    public enum Role implements Labelled {
        /** It allocated the holder. */
        HOLDER,
        /** It allocated one of the objects that are at stake. */
        OBJECT,
        /** It followed the pointer, or freed it. */
        USE
    }

    public boolean isKnown() {
        return !calls.isEmpty();
    }

    /** The innermost line that is known. */
    public Optional<SourceLocation> location() {
        return calls.stream()
                .flatMap(call -> Stream.ofNullable(call.location()))
                .findFirst();
    }
}
