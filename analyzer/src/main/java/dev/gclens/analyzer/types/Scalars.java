package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.Set;

/** What the name of an integer type says of its use. */
final class Scalars {
    /** Those that say "a number". Any other of a pointer's size, a typedef of the program's above all, may be one. */
    private static final Set<String> PLAIN_NUMBERS = Set.of(
            "uint64_t",
            "int64_t",
            "uint32_t",
            "int32_t",
            "size_t",
            "ssize_t",
            "off_t",
            "time_t",
            "int",
            "unsigned int",
            "long long int",
            "long long unsigned int",
            "long long",
            "unsigned long long",
            "u64",
            "i64",
            "u32",
            "i32");

    /** A longer character array is as likely to be a pool that objects are carved from. */
    private static final long LONGEST_TEXT = 4096;

    private Scalars() {}

    static boolean isByte(Type type) {
        return type.size() == 1
                && (type.kind() == TypeKind.INTEGER || type.definedName().equals("byte"));
    }

    static Role roleOfInteger(Type type, int wordSize) {
        return type.size() >= wordSize && !PLAIN_NUMBERS.contains(type.name())
                ? Role.POINTER_SIZED_INTEGER
                : Role.NUMBER;
    }

    /** Only C's plain {@code char} means text. */
    static Role roleOfBytes(Type element) {
        return element.definedName().equals("char") ? Role.TEXT : Role.UNKNOWN;
    }

    static boolean isSurelyText(Type array) {
        return array.size() > 1 && array.size() <= LONGEST_TEXT;
    }

    /** The C library hides a record, such as a {@code pthread_attr_t}, in characters and a number that aligns them. */
    static Role roleOfUnion(Type union) {
        boolean hasText = false;
        for (Member member : union.members()) {
            Type type = member.type();
            boolean isText =
                    type.kind() == TypeKind.ARRAY && isSurelyText(type) && roleOfBytes(type.target()) == Role.TEXT;
            if (!isText && (type.kind() != TypeKind.INTEGER || type.size() == union.size())) {
                return Role.UNKNOWN;
            }
            hasText |= isText;
        }
        return hasText ? Role.TEXT : Role.UNKNOWN;
    }
}
