package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.Language;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out and remembers the {@link Layout} of each type, and the class behind each C++ vtable. */
final class Layouts {
    /** Types nest no deeper unless their description is damaged. */
    static final int DEEPEST_NESTING = 64;

    private final DebugInfo debug;
    private final Store store;
    private final Extents extents;
    private final ZigContainers zig;
    private final CContainers c;
    private final NodeContainers nodes;
    private final Map<Type, Layout> layouts = new HashMap<>();
    private final Map<Type, Type> definitions = new HashMap<>();
    private final Map<Long, Optional<Type>> classByVtable = new HashMap<>();

    Layouts(DebugInfo debug, Store store, Allocations allocations) {
        this.debug = debug;
        this.store = store;
        this.extents = new Extents(store, allocations);
        this.zig = new ZigContainers(store, extents, new ZigAllocators(store, debug.symbols(), extents));
        this.c = new CContainers(store, extents);
        this.nodes = new NodeContainers(store, extents);
    }

    Layout of(Type type) {
        Layout known = layouts.get(type);
        return known != null ? known : workOut(type, 0);
    }

    /** What a pointer of this type and value leads to, as its dynamic class where it has one. */
    @Nullable
    Region target(Type pointer, long value) {
        Region.Shape shape = pointer.kind() == TypeKind.REFERENCE ? Region.Shape.VALUE : Region.Shape.POINTEE;
        if (pointer.language() == Language.ZIG && pointer.definedName().startsWith("[*")) {
            return extents.guessed(value, pointer.target());
        }
        Layout declared = of(definition(pointer.target()));
        if (declared.isPolymorphic()
                || (pointer.language() == Language.CPP && declared.type().size() == 0)) {
            long vtable = store.word(value);
            Type actual = classAt(vtable).orElse(null);
            if (actual != null) {
                // With several bases, the vtable says how far before this one the whole object starts.
                long toTop = (int) store.word(vtable - 2L * store.wordSize());
                return extents.pointee(value + toTop, of(actual), shape);
            }
        }
        return extents.pointee(value, declared, shape);
    }

    /** The member that a C union most likely holds, if it is a pointer. {@code tag} is a sibling's constant, or empty. */
    Optional<Member> alternative(Type union, long address, String tag) {
        long value = store.word(address);
        Optional<Range> object = extents.allocations().at(value).filter(range -> range.start() == value);
        List<Member> pointers = object.isEmpty() ? List.of() : of(union).parts();
        List<Member> named = union.members().stream()
                .filter(member -> Unions.isNamedBy(member, tag))
                .toList();
        List<Member> fitting = named.size() == 1
                ? named.stream().filter(pointers::contains).toList()
                : pointers.stream()
                        .filter(member -> Unions.fills(definition(member.type().target()), object.orElseThrow()))
                        .toList();
        return fitting.size() == 1 ? Optional.of(fitting.getFirst()) : Optional.empty();
    }

    /** Whether a container's storage has been given back, so that the container dangles. */
    boolean isFreed(Contents.Buffer buffer) {
        return extents.allocations().isFreed(buffer.region().start());
    }

    /** A library's handle is declared in the program and defined only in the library. */
    private Type definition(Type type) {
        return type.kind() != TypeKind.OPAQUE
                ? type
                : definitions.computeIfAbsent(
                        type, _ -> debug.typeNamed(type.definedName()).orElse(type));
    }

    private Optional<Type> classAt(long vtable) {
        return debug.image().moduleAt(vtable).isEmpty()
                ? Optional.empty()
                : classByVtable.computeIfAbsent(
                        vtable, _ -> debug.symbols().classOf(vtable).flatMap(debug::typeNamed));
    }

    private Layout workOut(Type type, int depth) {
        Layout known = layouts.get(type);
        if (known != null) {
            return known;
        }
        // A type that contains itself finds this entry, and so has no pointers to go round in.
        Layout layout = new Layout(type, type.isPointer(), List.of(), null, false, false, false);
        layouts.put(type, layout);
        if (depth < DEEPEST_NESTING && type.kind() == TypeKind.ARRAY) {
            boolean hasPointers = workOut(type.target(), depth + 1).hasPointers()
                    && type.target().size() > 0;
            layout = new Layout(type, hasPointers, List.of(), null, false, false, false);
        } else if (depth < DEEPEST_NESTING && (type.kind() == TypeKind.STRUCT || type.kind() == TypeKind.VARIANT)) {
            layout = workOutMembers(type, depth);
        } else if (type.kind() == TypeKind.UNION && type.language() != Language.ZIG) {
            List<Member> pointers = type.members().stream()
                    .filter(member -> member.type().kind() == TypeKind.POINTER)
                    .toList();
            layout = new Layout(type, !pointers.isEmpty(), pointers, null, false, false, false);
        }
        layouts.put(type, layout);
        return layout;
    }

    private Layout workOutMembers(Type type, int depth) {
        ContainerLayout library = type.language() == Language.ZIG ? zig.of(type) : c.vector(type);
        library = library == null && type.language() == Language.CPP ? nodes.of(type) : library;
        library = library == null && type.definedName().startsWith("function<") ? function(type) : library;
        if (library != null) {
            return new Layout(type, true, List.of(), library, false, false, false);
        }
        List<Member> parts = new ArrayList<>();
        boolean polymorphic = false;
        boolean linked = false;
        for (Member member : type.members()) {
            Layout inner = workOut(member.type(), depth + 1);
            if (member.name().startsWith("_vptr")) {
                polymorphic = true;
            } else if (inner.hasPointers()) {
                parts.add(member);
                linked |= member.type().isPointer() && member.type().target().isLike(type);
            }
            polymorphic |= member.offset() == 0 && inner.isPolymorphic();
        }
        boolean isC = type.language() != Language.ZIG;
        boolean flexible = isC
                && !type.members().isEmpty()
                && isOpenArray(type.members().getLast().type());
        ContainerLayout counted = isC ? c.counted(type) : null;
        return new Layout(type, !parts.isEmpty(), parts, counted, flexible, polymorphic, linked);
    }

    /** libstdc++ keeps a large callable in a chunk. Only the template of the function that manages it knows its type. */
    private @Nullable ContainerLayout function(Type type) {
        Field manager = Field.of(type, "_M_manager");
        return manager == null
                ? null
                : address -> {
                    long chunk = store.word(address);
                    return debug.classOf(manager.read(store, address)).stream()
                            .flatMap(handler -> handler.templateArguments().stream()
                                    .filter(argument -> argument.kind() == TypeKind.STRUCT))
                            .filter(callable -> callable.size() > 2L * store.wordSize() && extents.isAllocated(chunk))
                            .flatMap(callable ->
                                    Stream.ofNullable(extents.pointee(chunk, of(callable), Region.Shape.VALUE)))
                            .map(region -> new Contents(
                                    type, address, 1, 1, "", List.of(new Contents.Buffer(address, "", region))))
                            .findFirst()
                            .orElse(null);
                };
    }

    /** Older C writes {@code items[1]} for {@code items[]}. */
    static boolean isOpenArray(Type type) {
        return type.kind() == TypeKind.ARRAY
                && type.target().size() > 0
                && type.size() <= type.target().size();
    }
}
