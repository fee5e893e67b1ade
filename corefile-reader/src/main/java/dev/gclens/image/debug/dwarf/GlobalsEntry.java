package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;

/**
 * A file's static and thread-local variables.
 *
 * @param units how many compilation units could be read; 0 if the debug information is unusable
 * @param complete false if the budget ran out before the last unit
 */
public record GlobalsEntry(List<VariableEntry> variables, int units, boolean complete) {
    static final GlobalsEntry NONE = new GlobalsEntry(List.of(), 0, true);

    static GlobalsEntry read(DataInput in) throws IOException {
        return new GlobalsEntry(Wire.readList(in, VariableEntry::read), in.readInt(), in.readBoolean());
    }

    void write(DataOutput out) throws IOException {
        Wire.writeList(variables, out, VariableEntry::write);
        out.writeInt(units);
        out.writeBoolean(complete);
    }
}
