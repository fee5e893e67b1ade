package dev.gclens.model.roots;

/** What a root is. */
public enum RootKind {
    /** A module's variables. */
    STATIC_DATA,
    /** A range that the program registered, or the user named. */
    ADDED,
    /** One word that is stated to hold a reference. */
    SLOT,
    /** A thread's live frames. */
    STACK,
    /** A register that may hold a live value. */
    REGISTER,
    /** Stack below the live frames, which a collection scans in part. */
    DEAD_STACK,
    /** A register whose value the thread no longer needs. */
    SCRATCH_REGISTER,
    /** The collector's own tables. */
    COLLECTOR,
    /** A range that a runtime's hook or mark procedure pushes. */
    HOOK,
    /** Memory that an unknown hook or mark procedure might push. */
    UNKNOWN
}
