package dev.gclens.image.debug.dwarf;

/** The DW_TAG constants in use, from DWARF 5, table 7.3. */
final class Tag {
    static final int ARRAY = 0x01;
    static final int CLASS = 0x02;
    static final int ENUMERATION = 0x04;
    static final int PARAMETER = 0x05;
    static final int BLOCK = 0x0b;
    static final int MEMBER = 0x0d;
    static final int POINTER = 0x0f;
    static final int REFERENCE = 0x10;
    static final int STRUCTURE = 0x13;
    static final int FUNCTION_TYPE = 0x15;
    static final int TYPEDEF = 0x16;
    static final int UNION = 0x17;
    static final int ELLIPSIS = 0x18;
    static final int VARIANT = 0x19;
    static final int INHERITANCE = 0x1c;
    static final int INLINED_CALL = 0x1d;
    static final int MODULE = 0x1e;
    static final int SUBRANGE = 0x21;
    static final int BASE = 0x24;
    static final int CONST = 0x26;
    static final int FUNCTION = 0x2e;
    static final int VARIANT_PART = 0x33;
    static final int ENUMERATOR = 0x28;
    static final int TEMPLATE_TYPE = 0x2f;
    static final int TEMPLATE_PACK = 0x4107;
    static final int VARIABLE = 0x34;
    static final int VOLATILE = 0x35;
    static final int RESTRICT = 0x37;
    static final int NAMESPACE = 0x39;
    static final int RVALUE_REFERENCE = 0x42;
    static final int ATOMIC = 0x47;

    private Tag() {}
}
