package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a walk needs to know of a type, worked out once.
 *
 * @param parts the members that may hold pointers; none for a library's container, whose own fields are not followed
 * @param isFlexible whether it ends in an array that goes on to the end of its allocation
 * @param isPolymorphic whether it begins with a C++ vtable pointer
 * @param isLinked whether it has a pointer to its own kind
 */
record Layout(
        Type type,
        boolean hasPointers,
        List<Member> parts,
        @Nullable ContainerLayout container,
        boolean isFlexible,
        boolean isPolymorphic,
        boolean isLinked) {}
