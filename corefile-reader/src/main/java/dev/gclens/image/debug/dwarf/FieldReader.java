package dev.gclens.image.debug.dwarf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Reads the members of structs and unions. Zig's two back ends describe variants in two ways, which end up as one. */
final class FieldReader {
    private static final String OPTIONAL_PAYLOAD = "?";

    private final Handles handles;

    FieldReader(Handles handles) {
        this.handles = handles;
    }

    List<TypeEntry.Field> of(Die type) {
        List<TypeEntry.Field> fields = new ArrayList<>();
        for (Die member : type.children()) {
            boolean isData = member.tag() == Tag.MEMBER && !member.has(Attribute.DECLARATION);
            if (isData || member.tag() == Tag.INHERITANCE) {
                fields.add(field(member, member.name(), 0, OptionalLong.empty()));
            }
        }
        return fields;
    }

    /** A C++ template's types, with those of a pack one by one, or a C enumeration's constants. */
    List<TypeEntry.Field> argumentsOf(Die type) {
        List<TypeEntry.Field> arguments = new ArrayList<>();
        boolean hasAny = type.name().endsWith(">") || type.tag() == Tag.ENUMERATION || type.tag() == Tag.TEMPLATE_PACK;
        if (hasAny) {
            for (Die child : type.children()) {
                switch (child.tag()) {
                    case Tag.TEMPLATE_TYPE ->
                        arguments.add(new TypeEntry.Field(
                                child.name(), 0, handles.of(child.reference(Attribute.TYPE)), OptionalLong.empty()));
                    case Tag.ENUMERATOR ->
                        arguments.add(new TypeEntry.Field(
                                child.name(), 0, 0, OptionalLong.of(child.number(Attribute.CONSTANT_VALUE, 0))));
                    case Tag.TEMPLATE_PACK ->
                        arguments.addAll(type.tag() == Tag.TEMPLATE_PACK ? List.of() : argumentsOf(child));
                    default -> {}
                }
            }
        }
        return arguments;
    }

    /** The selector and then the alternatives; empty if the type is no variant. */
    List<TypeEntry.Field> ofVariant(Die type, Language language) {
        if (language != Language.ZIG) {
            return List.of();
        }
        Map<String, Die> members = new HashMap<>();
        for (Die child : type.children()) {
            if (child.tag() == Tag.VARIANT_PART) {
                return ofVariantPart(child);
            }
            members.put(child.name(), child);
        }
        Die some = members.get("some");
        Die data = members.get("data");
        if (some != null && data != null && type.name().startsWith("?")) {
            return List.of(selector(some), field(data, OPTIONAL_PAYLOAD, 0, OptionalLong.of(1)));
        }
        Die tag = members.get("tag");
        Die value = members.get("value");
        if (tag != null && value != null && type.name().contains("!")) {
            return List.of(selector(tag), field(value, "value", 0, OptionalLong.of(0)));
        }
        Die payload = members.get("payload");
        return tag != null && payload != null ? ofTaggedUnion(tag, payload) : List.of();
    }

    private List<TypeEntry.Field> ofVariantPart(Die part) {
        Die selector = part.reference(Attribute.DISCRIMINANT);
        if (selector == null) {
            return List.of();
        }
        List<TypeEntry.Field> fields = new ArrayList<>(List.of(selector(selector)));
        for (Die variant : part.children()) {
            OptionalLong value = variant.has(Attribute.DISCRIMINANT_VALUE)
                    ? OptionalLong.of(variant.number(Attribute.DISCRIMINANT_VALUE, 0))
                    : OptionalLong.empty();
            if (variant.tag() == Tag.VARIANT) {
                for (Die member : variant.children()) {
                    fields.add(field(member, member.name(), 0, value));
                }
            }
        }
        return fields;
    }

    /** Through LLVM, the alternatives are the members of a union, which are named like the values of the tag. */
    private List<TypeEntry.Field> ofTaggedUnion(Die tag, Die payload) {
        Die values = tag.reference(Attribute.TYPE);
        Die union = payload.reference(Attribute.TYPE);
        if (values == null || union == null || !union.name().endsWith(":Payload")) {
            return List.of();
        }
        Map<String, Long> valueByName = new HashMap<>();
        for (Die value : values.children()) {
            valueByName.put(value.name(), value.number(Attribute.CONSTANT_VALUE, 0));
        }
        List<TypeEntry.Field> fields = new ArrayList<>(List.of(selector(tag)));
        for (Die member : union.children()) {
            Long value = valueByName.get(member.name());
            if (value != null) {
                fields.add(field(member, member.name(), offset(payload), OptionalLong.of(value)));
            }
        }
        return fields;
    }

    private TypeEntry.Field selector(Die member) {
        return field(member, "tag", 0, OptionalLong.empty());
    }

    private TypeEntry.Field field(Die member, String name, long base, OptionalLong selectedBy) {
        long offset = offset(member);
        // A bit field has no whole bytes of its own, and a virtual base no fixed place: both are left without a type.
        boolean isInBits =
                member.has(Attribute.BIT_SIZE) || member.number(Attribute.DATA_BIT_OFFSET, 0) % Byte.SIZE != 0;
        int type = offset < 0 || isInBits ? 0 : handles.of(member.reference(Attribute.TYPE));
        return new TypeEntry.Field(name, base + offset, type, selectedBy);
    }

    /** -1 if an expression gives it. */
    private static long offset(Die member) {
        return member.has(Attribute.MEMBER_LOCATION)
                ? member.number(Attribute.MEMBER_LOCATION, -1)
                : member.number(Attribute.DATA_BIT_OFFSET, 0) / Byte.SIZE;
    }
}
