package dev.gclens.analyzer.evidence;

/** What a holder has been left open for lack of. */
public enum Lack {
    /** Types could have changed the verdict. That matters if they are there and could not be read. */
    TYPES,
    /** Only the names of its fields, or its use, could tell whether its slots are released. */
    SLOT_FLAGS,
    /** Only malloc's records could tell whether it has been freed. */
    MALLOC_RECORDS
}
