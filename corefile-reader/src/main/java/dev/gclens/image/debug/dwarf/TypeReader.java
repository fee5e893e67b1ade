package dev.gclens.image.debug.dwarf;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns type entries into {@link TypeEntry}s. */
final class TypeReader {
    /** Ends a cycle in damaged entries. */
    private static final int LONGEST_CHAIN = 32;

    private static final Set<Integer> ALIASES = Set.of(Tag.TYPEDEF, Tag.CONST, Tag.VOLATILE, Tag.RESTRICT, Tag.ATOMIC);

    /** The DW_ATE codes of addresses, and of signed and unsigned integers and characters. */
    private static final Set<Long> INTEGER_ENCODINGS = Set.of(1L, 5L, 6L, 7L, 8L);

    private final Handles handles;
    private final DeclarationIndex declarations;
    private final FieldReader fields;

    TypeReader(Handles handles, DeclarationIndex declarations) {
        this.handles = handles;
        this.declarations = declarations;
        this.fields = new FieldReader(handles);
    }

    List<TypeEntry> read(int first, int count) {
        return IntStream.range(first, Math.min(first + count, handles.count() + 1))
                .mapToObj(this::read)
                .toList();
    }

    private TypeEntry read(int id) {
        Handles.Entry entry = handles.get(id);
        Language language = Language.of(entry.die().unit());
        String name = spell(entry.die(), entry.dimension(), language, 0);
        Die type = definition(entry.die());
        if (type == null) {
            return new TypeEntry(TypeKind.OPAQUE, language, name, "void", 0, 0, List.of());
        }
        TypeKind kind = kindOf(type);
        int target = handles.of(type.reference(Attribute.TYPE));
        if (kind == TypeKind.ARRAY && entry.dimension() + 1 < lengths(type).size()) {
            target = handles.of(type, entry.dimension() + 1);
        }
        List<TypeEntry.Field> members = List.of();
        if (kind == TypeKind.STRUCT || kind == TypeKind.UNION) {
            members = fields.ofVariant(type, language);
            if (members.isEmpty()) {
                members = fields.of(type);
            } else {
                kind = TypeKind.VARIANT;
            }
        }
        long size = kind == TypeKind.OPAQUE ? 0 : size(type, entry.dimension(), 0);
        return new TypeEntry(
                kind,
                language,
                name,
                declarations.qualifiedName(type),
                size,
                target,
                members,
                fields.argumentsOf(type));
    }

    /** Looks under typedefs and qualifiers, and for the body of a type that this unit only declares. */
    private @Nullable Die definition(@Nullable Die start) {
        Die type = start;
        for (int i = 0; type != null && i < LONGEST_CHAIN; i++) {
            if (ALIASES.contains(type.tag())) {
                type = type.reference(Attribute.TYPE);
            } else if (type.has(Attribute.SIGNATURE)) {
                type = type.reference(Attribute.SIGNATURE);
            } else if (type.has(Attribute.DECLARATION)) {
                return Objects.requireNonNullElse(declarations.typeNamed(declarations.qualifiedName(type)), type);
            } else {
                return declarations.firstCopy(type);
            }
        }
        return null;
    }

    private static TypeKind kindOf(Die type) {
        if (type.has(Attribute.DECLARATION) || type.name().equals("anyopaque")) {
            return TypeKind.OPAQUE;
        }
        return switch (type.tag()) {
            case Tag.POINTER -> TypeKind.POINTER;
            case Tag.REFERENCE, Tag.RVALUE_REFERENCE -> TypeKind.REFERENCE;
            case Tag.BASE ->
                INTEGER_ENCODINGS.contains(type.number(Attribute.ENCODING, 0))
                        ? TypeKind.INTEGER
                        : TypeKind.OTHER_NUMBER;
            case Tag.ENUMERATION -> TypeKind.OTHER_NUMBER;
            case Tag.ARRAY -> TypeKind.ARRAY;
            case Tag.STRUCTURE, Tag.CLASS -> TypeKind.STRUCT;
            case Tag.UNION -> TypeKind.UNION;
            default -> TypeKind.OPAQUE;
        };
    }

    private long size(@Nullable Die type, int dimension, int depth) {
        if (type == null || depth > LONGEST_CHAIN) {
            return 0;
        }
        long size = type.number(Attribute.BYTE_SIZE, -1);
        if (size >= 0 && dimension == 0) {
            return size;
        }
        if (kindOf(type) == TypeKind.POINTER || kindOf(type) == TypeKind.REFERENCE) {
            return type.addressSize();
        }
        size = size(definition(type.reference(Attribute.TYPE)), 0, depth + 1);
        List<Long> lengths = lengths(type);
        for (long length : lengths.subList(dimension, lengths.size())) {
            size *= length;
        }
        return size;
    }

    /** An array's dimensions. One that is flexible, or known only at run time, is 0. */
    private static List<Long> lengths(Die array) {
        List<Long> lengths = new ArrayList<>();
        for (Die range : array.children()) {
            if (range.tag() == Tag.SUBRANGE) {
                lengths.add(Math.max(0, range.number(Attribute.COUNT, range.number(Attribute.UPPER_BOUND, -1) + 1)));
            }
        }
        return lengths;
    }

    /** Qualifiers are left out: they say nothing of what memory holds. */
    private String spell(@Nullable Die type, int dimension, Language language, int depth) {
        if (type == null || depth > LONGEST_CHAIN) {
            return "void";
        }
        int tag = type.tag();
        if (type.has(Attribute.NAME) && dimension == 0) {
            String name = declarations.qualifiedName(type);
            boolean tagged = language == Language.C && (tag == Tag.STRUCTURE || tag == Tag.UNION);
            return tagged ? (tag == Tag.UNION ? "union " : "struct ") + name : name;
        }
        String inner = spell(type.reference(Attribute.TYPE), 0, language, depth + 1);
        return switch (tag) {
            case Tag.POINTER -> inner + (inner.endsWith("*") ? "*" : " *");
            case Tag.REFERENCE, Tag.RVALUE_REFERENCE -> inner + " &";
            case Tag.FUNCTION_TYPE -> "function";
            case Tag.ARRAY -> {
                StringBuilder bounds = new StringBuilder();
                List<Long> lengths = lengths(type);
                for (long length : lengths.subList(dimension, lengths.size())) {
                    bounds.append(length == 0 ? "[]" : "[" + length + "]");
                }
                yield language == Language.ZIG ? bounds + inner : inner + bounds;
            }
            case Tag.STRUCTURE, Tag.CLASS -> "struct {...}";
            case Tag.UNION -> "union {...}";
            default -> inner;
        };
    }
}
