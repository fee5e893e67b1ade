package dev.gclens.image.manifest;

import java.util.List;
import java.util.Optional;

/**
 * Where the objects of one type hold references. Offsets count bytes from the object's address.
 *
 * @param name untrusted text
 * @param references each lies wholly within every object of the type
 */
public record ObjectType(String name, List<Long> references, Optional<Elements> elements) {
    /**
     * An array that fills the rest of the object with whole elements.
     *
     * @param size of one element; at least a word
     * @param references offsets within an element
     */
    public record Elements(long offset, long size, List<Long> references) {}
}
