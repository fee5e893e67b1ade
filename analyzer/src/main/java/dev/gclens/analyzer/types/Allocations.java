package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import java.util.Optional;

/** What the process's allocators have handed out. */
@FunctionalInterface
public interface Allocations {
    /** The heap cell or live malloc chunk that holds an address; empty for anything else, such as a raw mapping. */
    Optional<Range> at(long address);

    /** Whether an allocator has taken this memory back. No type is carried into it. */
    default boolean isFreed(long address) {
        return false;
    }

    /** Whether a global or a function of this name is the allocator's own. No type is carried from it. */
    default boolean isInternal(String name) {
        return false;
    }
}
