package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * A variable or parameter. Only a global may lack a location.
 *
 * @param id for asking where it was declared
 * @param function the function that declares a static variable, or empty
 */
public record VariableEntry(int id, String name, String function, int type, List<Operation> location, State state) {
    /** What is known of a variable's value at one point of the program. */
    public enum State {
        ASSIGNED,
        /** In scope, but the program may not have got as far as its first assignment. */
        MAYBE_UNASSIGNED,
        OUT_OF_SCOPE
    }

    static VariableEntry read(DataInput in) throws IOException {
        return new VariableEntry(
                in.readInt(),
                in.readUTF(),
                in.readUTF(),
                in.readInt(),
                Wire.readExpression(in),
                Wire.readConstant(in, State.values()));
    }

    void write(DataOutput out) throws IOException {
        out.writeInt(id);
        Wire.writeText(name, out);
        Wire.writeText(function, out);
        out.writeInt(type);
        Wire.writeExpression(location, out);
        Wire.writeConstant(state, out);
    }
}
