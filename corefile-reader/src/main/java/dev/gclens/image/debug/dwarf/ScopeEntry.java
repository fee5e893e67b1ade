package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * What is in scope at one address of the code.
 *
 * @param calls the inlined calls, innermost first, and last the function that has the frame; empty if unknown
 * @param plainFrame whether the compiler is known to keep every live value of this frame in a named variable; only
 *     then are variables that are out of scope listed too
 */
public record ScopeEntry(List<Call> calls, List<Operation> frameBase, boolean plainFrame) {
    public static final ScopeEntry NONE = new ScopeEntry(List.of(), List.of(), false);

    /** A function, where it has got to, and its variables, outermost first. */
    public record Call(String function, SourceLine at, List<VariableEntry> variables) {
        private static Call read(DataInput in) throws IOException {
            return new Call(in.readUTF(), SourceLine.read(in), Wire.readList(in, VariableEntry::read));
        }

        private void write(DataOutput out) throws IOException {
            Wire.writeText(function, out);
            at.write(out);
            Wire.writeList(variables, out, VariableEntry::write);
        }
    }

    static ScopeEntry read(DataInput in) throws IOException {
        return new ScopeEntry(Wire.readList(in, Call::read), Wire.readExpression(in), in.readBoolean());
    }

    void write(DataOutput out) throws IOException {
        Wire.writeList(calls, out, Call::write);
        Wire.writeExpression(frameBase, out);
        out.writeBoolean(plainFrame);
    }
}
