package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** One step of a DWARF expression: a DW_OP code and its operands, sign-extended where they are signed. */
public record Operation(int code, long first, long second) {
    public static final int ADDRESS = 0x03;
    public static final int CONSTANT = 0x10;
    public static final int STACK_VALUE = 0x9f;

    /** Whether this turns an offset into an address in the thread's storage. */
    public boolean isThreadLocal() {
        return code == 0x9b || code == 0xe0;
    }

    static Operation read(DataInput in) throws IOException {
        return new Operation(in.readUnsignedByte(), in.readLong(), in.readLong());
    }

    void write(DataOutput out) throws IOException {
        out.writeByte(code);
        out.writeLong(first);
        out.writeLong(second);
    }
}
