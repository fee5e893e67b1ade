package dev.gclens.analyzer.result;

/**
 * Something that a search found.
 *
 * @param name what to give to {@code show}, or for a type, to {@code objects}
 * @param bytes a type's reachable bytes, or the size of an object; 0 for a variable
 */
public record Match(Kind kind, String name, long bytes) {

    /** In the order in which they are listed. */
    public enum Kind implements Labelled {
        OBJECT,
        TYPE,
        VARIABLE
    }
}
