package dev.gclens.image.debug;

import dev.gclens.image.debug.dwarf.Language;
import dev.gclens.image.debug.dwarf.TypeEntry;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A type of the program, read when it is first looked at. Each compilation unit has its own copy of a type. */
public final class Type {
    private final DebugModule module;
    private final Supplier<TypeEntry> source;
    private @Nullable TypeEntry entry;
    private @Nullable List<Member> members;
    private @Nullable Type target;
    private @Nullable String name;

    Type(DebugModule module, Supplier<TypeEntry> source) {
        this.module = module;
        this.source = source;
    }

    public TypeKind kind() {
        return entry().kind();
    }

    public Language language() {
        return entry().language();
    }

    /** As the source would spell it: {@code ArrayList(*Node)}, {@code struct client *}. Untrusted text. */
    public String name() {
        if (name == null) {
            name = TypeNames.shorten(entry().name(), language());
        }
        return name;
    }

    /** The compiler's own name for the type under any typedefs; empty if it has none. */
    public String definedName() {
        return entry().definedName();
    }

    /** In bytes. It is 0 for void, and for an array of unstated length. */
    public long size() {
        return Math.max(0, entry().size());
    }

    public boolean isPointer() {
        return kind() == TypeKind.POINTER || kind() == TypeKind.REFERENCE;
    }

    /** What a pointer points to, or an array's element. */
    public Type target() {
        if (target == null) {
            target = module.type(entry().target());
        }
        return target;
    }

    /** In the order of declaration. A variant's first member is its selector. */
    public List<Member> members() {
        if (members == null) {
            members = new ArrayList<>();
            for (TypeEntry.Field field : entry().fields()) {
                members.add(new Member(field.name(), field.offset(), module.type(field.type()), field.selectedBy()));
            }
        }
        return members;
    }

    /** The arguments of a Zig generic, such as the key and value of a map. Those that are no known type are empty. */
    public List<Optional<Type>> arguments(int wordSize) {
        List<Optional<Type>> arguments = new ArrayList<>();
        for (String argument : TypeNames.arguments(definedName())) {
            arguments.add(module.zigTypeNamed(argument, wordSize));
        }
        return arguments;
    }

    /** The types that a C++ template was given. GCC leaves out those of some. */
    public List<Type> templateArguments() {
        return entry().arguments().stream()
                .filter(argument -> argument.selectedBy().isEmpty())
                .map(argument -> module.type(argument.type()))
                .toList();
    }

    /** The name that an enumeration has for a value. */
    public Optional<String> constant(long value) {
        return entry().arguments().stream()
                .filter(argument -> argument.selectedBy().equals(OptionalLong.of(value)))
                .map(TypeEntry.Field::name)
                .findFirst();
    }

    /** Another type of the same module, by its qualified name. */
    public Optional<Type> sibling(String definedName) {
        return module.typeNamed(definedName);
    }

    /** Whether memory of one type is also of the other, though they may come from different units. */
    public boolean isLike(Type other) {
        return this == other
                || (kind() == other.kind()
                        && size() == other.size()
                        && (members().isEmpty() || definedName().equals(other.definedName())));
    }

    private TypeEntry entry() {
        if (entry == null) {
            entry = source.get();
            unwrapNullable(entry);
            entry = StandardVariants.of(entry, id -> module.type(id).entry()).orElse(entry);
        }
        return entry;
    }

    /** An optional pointer or slice is its payload and nothing more, which is also how LLVM describes it. */
    private void unwrapNullable(TypeEntry optional) {
        for (TypeEntry.Field field : optional.fields()) {
            if (optional.kind() == TypeKind.VARIANT && field.name().equals("?")) {
                TypeEntry payload = module.type(field.type()).entry();
                if (payload.size() == optional.size()) {
                    entry = new TypeEntry(
                            payload.kind(),
                            payload.language(),
                            optional.name(),
                            payload.definedName(),
                            payload.size(),
                            payload.target(),
                            payload.fields());
                }
            }
        }
    }
}
