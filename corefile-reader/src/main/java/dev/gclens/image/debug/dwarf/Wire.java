package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** The parts that messages between parent and child are made of. Both ends are the same build. */
final class Wire {
    /** Names of template instances can be longer than anyone would read, and than writeUTF allows. */
    private static final int LONGEST_TEXT = 8192;

    /** What the parent may ask. A request is one of these, a file, a number and a text. */
    enum Request {
        LOAD_IMAGE,
        UNWIND_RULE,
        SCOPE,
        GLOBALS,
        DECLARATION,
        TYPES,
        TYPE_NAMED,
        CLASS_OF,
        FETCH
    }

    interface Reader<T> {
        T read(DataInput in) throws IOException;
    }

    interface Writer<T> {
        void write(T value, DataOutput out) throws IOException;
    }

    private Wire() {}

    static void writeText(String text, DataOutput out) throws IOException {
        out.writeUTF(text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) : text);
    }

    @SuppressWarnings("EnumOrdinal") // Nothing is stored, and both ends have the same constants.
    static void writeConstant(Enum<?> constant, DataOutput out) throws IOException {
        out.writeByte(constant.ordinal());
    }

    static <T> T readConstant(DataInput in, T[] constants) throws IOException {
        return constants[in.readByte()];
    }

    static <T> void writeList(List<T> values, DataOutput out, Writer<T> writer) throws IOException {
        out.writeInt(values.size());
        for (T value : values) {
            writer.write(value, out);
        }
    }

    static <T> List<T> readList(DataInput in, Reader<T> reader) throws IOException {
        List<T> values = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.add(reader.read(in));
        }
        return values;
    }

    static void writeExpression(List<Operation> expression, DataOutput out) throws IOException {
        writeList(expression, out, Operation::write);
    }

    static List<Operation> readExpression(DataInput in) throws IOException {
        return readList(in, Operation::read);
    }

    /** A request with its arguments, and how to read the answer. */
    record Question<T>(Request request, String file, long number, String text, Reader<T> reader) {}
}
