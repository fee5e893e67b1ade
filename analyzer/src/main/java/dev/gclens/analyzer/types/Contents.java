package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Type;
import java.util.List;

/**
 * What a container holds.
 *
 * @param allocator empty if the container does not say
 */
record Contents(Type type, long address, long length, long capacity, String allocator, List<Buffer> buffers) {
    /**
     * One stretch of a container's storage.
     *
     * @param slot the pointer in the container that leads to it
     * @param label what stands between the container and an index in an expression, such as {@code .items}
     */
    record Buffer(long slot, String label, Region region) {}
}
