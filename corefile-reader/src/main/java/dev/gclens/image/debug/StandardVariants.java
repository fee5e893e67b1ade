package dev.gclens.image.debug;

import dev.gclens.image.debug.dwarf.TypeEntry;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Reads C++'s {@code optional} and {@code variant} as what they are, and not as the unions and bytes that hold them. */
final class StandardVariants {
    private static final Pattern NAME = Pattern.compile("(std::)?(__\\w+::)?(optional|variant)<.*");

    /** In libstdc++ and in libc++. */
    private static final Set<String> SELECTORS = Set.of("_M_engaged", "__engaged_", "_M_index", "__index");

    private static final int DEEPEST_BASE = 16;

    private StandardVariants() {}

    /** Both libraries put the value first. */
    static Optional<TypeEntry> of(TypeEntry type, IntFunction<TypeEntry> entries) {
        if (type.kind() != TypeKind.STRUCT
                || type.arguments().isEmpty()
                || !NAME.matcher(type.definedName()).matches()) {
            return Optional.empty();
        }
        boolean isOptional = type.definedName().matches("(std::)?(__\\w+::)?optional<.*");
        return selectorIn(type, 0, 0, entries).map(selector -> {
            List<TypeEntry.Field> fields = new ArrayList<>(List.of(selector));
            for (int index = 0; index < type.arguments().size(); index++) {
                fields.add(new TypeEntry.Field(
                        isOptional ? "value()" : "get<" + index + ">()",
                        0,
                        type.arguments().get(index).type(),
                        OptionalLong.of(isOptional ? 1 : index)));
            }
            return new TypeEntry(
                    TypeKind.VARIANT, type.language(), type.name(), type.definedName(), type.size(), 0, fields);
        });
    }

    private static Optional<TypeEntry.Field> selectorIn(
            TypeEntry type, long base, int depth, IntFunction<TypeEntry> entries) {
        Optional<TypeEntry.Field> own = type.fields().stream()
                .filter(field -> SELECTORS.contains(field.name()))
                .map(field -> new TypeEntry.Field("tag", base + field.offset(), field.type(), OptionalLong.empty()))
                .findFirst();
        return own.or(() -> type.fields().stream()
                .filter(field ->
                        depth < DEEPEST_BASE && entries.apply(field.type()).kind() == TypeKind.STRUCT)
                .flatMap(field ->
                        selectorIn(entries.apply(field.type()), base + field.offset(), depth + 1, entries).stream())
                .findFirst());
    }
}
