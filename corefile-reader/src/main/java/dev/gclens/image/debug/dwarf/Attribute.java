package dev.gclens.image.debug.dwarf;

/** The DW_AT constants in use, from DWARF 5, table 7.5. */
final class Attribute {
    static final int LOCATION = 0x02;
    static final int NAME = 0x03;
    static final int BYTE_SIZE = 0x0b;
    static final int BIT_SIZE = 0x0d;
    static final int LINE_TABLE = 0x10;
    static final int LANGUAGE = 0x13;
    static final int DISCRIMINANT = 0x15;
    static final int DISCRIMINANT_VALUE = 0x16;
    static final int COMPILATION_FOLDER = 0x1b;
    static final int CONSTANT_VALUE = 0x1c;
    static final int PRODUCER = 0x25;
    static final int UPPER_BOUND = 0x2f;
    static final int COUNT = 0x37;
    static final int MEMBER_LOCATION = 0x38;
    static final int DECLARATION_FILE = 0x3a;
    static final int DECLARATION_LINE = 0x3b;
    static final int DECLARATION = 0x3c;
    static final int ENCODING = 0x3e;
    static final int FRAME_BASE = 0x40;
    static final int ABSTRACT_ORIGIN = 0x31;
    static final int SPECIFICATION = 0x47;
    static final int TYPE = 0x49;
    static final int CALL_FILE = 0x58;
    static final int CALL_LINE = 0x59;
    static final int SIGNATURE = 0x69;
    static final int DATA_BIT_OFFSET = 0x6b;

    /** Zig's own back end does not nest declarations: each names the type or file that holds it. */
    static final int ZIG_PARENT = 0x2ccd;

    private Attribute() {}
}
