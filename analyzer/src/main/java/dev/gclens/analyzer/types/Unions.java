package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a C program's names and sizes suggest of the member that a union holds. It is never proof. */
final class Unions {
    /** An allocator rounds a request up by this much, or by a part of a larger one. */
    private static final long ROUNDING = 16;

    private Unions() {}

    /** The constant that the one enumeration of a struct holds, or an empty string. */
    static String tagOf(Type record, long address, Store store) {
        List<String> tags = record.members().stream()
                .filter(member -> member.type().kind() == TypeKind.OTHER_NUMBER)
                .flatMap(member ->
                        member
                                .type()
                                .constant(store.number(
                                        address + member.offset(), member.type().size()))
                                .stream())
                .toList();
        return tags.size() == 1 ? tags.getFirst() : "";
    }

    /** As {@code VAL_SESSION} names a member {@code session}, or one that points to a {@code struct session}. */
    static boolean isNamedBy(Member member, String tag) {
        String ending = "_" + tag.toLowerCase(Locale.ROOT);
        return Stream.of(
                        member.name(),
                        member.type().isPointer() ? member.type().target().definedName() : "")
                .anyMatch(name -> !name.isEmpty() && ending.endsWith("_" + name.toLowerCase(Locale.ROOT)));
    }

    static boolean fills(Type type, Range object) {
        long spare = object.length() - type.size();
        return type.kind() == TypeKind.STRUCT && spare >= 0 && spare <= Math.max(ROUNDING, type.size() / 4);
    }
}
