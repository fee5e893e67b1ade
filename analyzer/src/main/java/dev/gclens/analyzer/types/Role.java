package dev.gclens.analyzer.types;

/** What the program's types say that a word is. */
public enum Role {
    POINTER,
    /** An integer such as {@code uintptr_t}, in which a program may well keep a reference. */
    POINTER_SIZED_INTEGER,
    NUMBER,
    TEXT,
    /** Between members, or in the part of an optional or tagged union that is not in use. */
    PADDING,
    /** A container's storage beyond its length, or an empty slot of a hash table. */
    SPARE_CAPACITY,
    /** In a union, in bytes that may be raw storage, or seen as two different types. */
    UNKNOWN
}
