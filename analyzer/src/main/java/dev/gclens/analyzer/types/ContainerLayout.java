package dev.gclens.analyzer.types;

import org.jspecify.annotations.Nullable;

/** How to read one container type. */
@FunctionalInterface
interface ContainerLayout {
    /** Null if it has no storage, or its fields make no sense, as before it is initialised. */
    @Nullable
    Contents read(long address);
}
