package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * How to find the caller of the code at one address.
 *
 * @param frameAddress gives the canonical frame address: the caller's stack pointer
 * @param registers by DWARF number, where the caller's value lies; empty if it was not saved
 * @param returnRegister the number of the one that holds the return address
 * @param signalFrame whether the caller was interrupted by a signal, and so is not at a call
 */
public record UnwindRule(
        List<Operation> frameAddress, List<List<Operation>> registers, int returnRegister, boolean signalFrame) {
    public static final UnwindRule NONE = new UnwindRule(List.of(), List.of(), 0, false);

    static UnwindRule read(DataInput in) throws IOException {
        return new UnwindRule(
                Wire.readExpression(in), Wire.readList(in, Wire::readExpression), in.readInt(), in.readBoolean());
    }

    void write(DataOutput out) throws IOException {
        Wire.writeExpression(frameAddress, out);
        Wire.writeList(registers, out, Wire::writeExpression);
        out.writeInt(returnRegister);
        out.writeBoolean(signalFrame);
    }
}
