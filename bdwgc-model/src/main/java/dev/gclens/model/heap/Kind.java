package dev.gclens.model.heap;

/**
 * A class of cells that the collector treats alike.
 *
 * @param name as reports show it, such as {@code normal} or {@code pointer-free}
 */
public record Kind(String name) {
    /** As in {@code object} or {@code pointer-free object}. */
    public String noun() {
        return name.equals("normal") ? "object" : name + " object";
    }
}
