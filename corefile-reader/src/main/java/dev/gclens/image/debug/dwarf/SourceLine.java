package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;

/** A place in the source. The file is empty and the line 0 where they are unknown. */
public record SourceLine(String file, int line) {
    public static final SourceLine UNKNOWN = new SourceLine("", 0);

    static SourceLine read(DataInput in) throws IOException {
        return new SourceLine(in.readUTF(), in.readInt());
    }

    void write(DataOutput out) throws IOException {
        Wire.writeText(file, out);
        out.writeInt(line);
    }
}
