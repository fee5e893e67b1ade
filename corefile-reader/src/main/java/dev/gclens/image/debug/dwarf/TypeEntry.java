package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;

/**
 * A type. Other types are given by id, and id 0 is void.
 *
 * @param name as the source spells it, typedefs kept
 * @param definedName the qualified name of the type under the typedefs
 * @param size in bytes; 0 if unknown
 * @param target what a pointer points to, or an array's element
 * @param fields a variant's first field is its selector
 * @param arguments a C++ template's types, or an enumeration's constants with their values
 */
public record TypeEntry(
        TypeKind kind,
        Language language,
        String name,
        String definedName,
        long size,
        int target,
        List<Field> fields,
        List<Field> arguments) {
    public TypeEntry(
            TypeKind kind,
            Language language,
            String name,
            String definedName,
            long size,
            int target,
            List<Field> fields) {
        this(kind, language, name, definedName, size, target, fields, List.of());
    }

    public static final TypeEntry VOID = new TypeEntry(TypeKind.OPAQUE, Language.C, "void", "void", 0, 0, List.of());

    /**
     * A data member or a base class.
     *
     * @param name empty for a base class or an anonymous member
     * @param selectedBy the selector's value for which a variant holds this field; empty for every other value
     */
    public record Field(String name, long offset, int type, OptionalLong selectedBy) {
        private static Field read(DataInput in) throws IOException {
            return new Field(
                    in.readUTF(),
                    in.readLong(),
                    in.readInt(),
                    in.readBoolean() ? OptionalLong.of(in.readLong()) : OptionalLong.empty());
        }

        private void write(DataOutput out) throws IOException {
            Wire.writeText(name, out);
            out.writeLong(offset);
            out.writeInt(type);
            out.writeBoolean(selectedBy.isPresent());
            if (selectedBy.isPresent()) {
                out.writeLong(selectedBy.getAsLong());
            }
        }
    }

    static TypeEntry read(DataInput in) throws IOException {
        return new TypeEntry(
                Wire.readConstant(in, TypeKind.values()),
                Wire.readConstant(in, Language.values()),
                in.readUTF(),
                in.readUTF(),
                in.readLong(),
                in.readInt(),
                Wire.readList(in, Field::read),
                Wire.readList(in, Field::read));
    }

    void write(DataOutput out) throws IOException {
        Wire.writeConstant(kind, out);
        Wire.writeConstant(language, out);
        Wire.writeText(name, out);
        Wire.writeText(definedName, out);
        out.writeLong(size);
        out.writeInt(target);
        Wire.writeList(fields, out, Field::write);
        Wire.writeList(arguments, out, Field::write);
    }
}
