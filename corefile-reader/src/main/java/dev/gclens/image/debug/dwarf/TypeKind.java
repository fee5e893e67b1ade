package dev.gclens.image.debug.dwarf;

/** What a type is, once typedefs and qualifiers are taken off. */
public enum TypeKind {
    POINTER,
    /** A C++ reference. */
    REFERENCE,
    INTEGER,
    /** A floating-point number, a truth value or an enumeration. */
    OTHER_NUMBER,
    ARRAY,
    STRUCT,
    UNION,
    /** An optional, a tagged union or an error union: a selector in the value says which member is in use. */
    VARIANT,
    /** Void, a function, or a type that is only declared. */
    OPAQUE
}
