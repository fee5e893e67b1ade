package dev.gclens.model;

import java.util.Optional;

/** What a cell says of itself, through a debug header or a runtime's tag. */
public interface CellNames {
    CellNames NONE = new CellNames() {};

    /** Where an object was allocated. The file is untrusted text, and empty if the snapshot lacks it. */
    record Site(String file, int line) {}

    /** The bytes of header before the address that the program was given. */
    default int headerSize(int cell) {
        return 0;
    }

    default Optional<Site> site(int cell) {
        return Optional.empty();
    }

    /** Whether the mark that a debug header's object has after its end is overwritten. */
    default boolean isOverrun(int cell) {
        return false;
    }

    /** The object's type, or an empty string. */
    default String type(int cell) {
        return "";
    }

    /** The name of the interpreted program's variable that this object is, or an empty string. */
    default String variable(int cell) {
        return "";
    }

    /** Whether any object can be a {@link #variable}. */
    default boolean hasVariables() {
        return false;
    }

    /** Whether the runtime's tag says that the object is text, a number or bytes. */
    default boolean isPlainData(int cell) {
        return false;
    }
}
