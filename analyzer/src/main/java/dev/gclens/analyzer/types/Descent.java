package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.Language;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Goes down through a region's elements and members to the value at one address. */
final class Descent {
    private final Store store;
    private final Region region;
    private final long address;
    private Expression path = Expression.EMPTY;
    private Type type;
    private long start;
    private Type record;
    private long recordStart;
    private boolean proven;
    private boolean inSmartPointer;
    private boolean entersBytes = true;

    private Descent(Store store, Region region, long address) {
        this.store = store;
        this.region = region;
        this.address = address;
        this.type = region.element();
        this.record = type;
    }

    /** Stops early at a value like {@code wanted} that starts at the address. */
    static Leaf to(Store store, Region region, long address, @Nullable Type wanted) {
        Descent descent = new Descent(store, region, address);
        Role role = descent.descend(wanted);
        return new Leaf(descent.spell(), descent.type, descent.start, role, descent.proven);
    }

    /** Stops at an array of bytes. */
    static Leaf toWholeValue(Store store, Region region, long address) {
        Descent descent = new Descent(store, region, address);
        descent.entersBytes = false;
        Role role = descent.descend(null);
        return new Leaf(descent.spell(), descent.type, descent.start, role, descent.proven);
    }

    /** The innermost struct that holds the value at an address, or the region's element if there is none. */
    static Leaf toRecordAround(Store store, Region region, long address) {
        Descent descent = new Descent(store, region, address);
        Role role = descent.descend(null);
        return new Leaf(Expression.EMPTY, descent.record, descent.recordStart, role, descent.proven);
    }

    private Role descend(@Nullable Type wanted) {
        long index = region.indexOf(address);
        start = region.startOf(index);
        recordStart = start;
        proven = index < region.proven();
        if (region.isIndexed()) {
            path = path.at(region.firstIndex() + index);
        }
        if (!region.isInUse(index)) {
            return Role.SPARE_CAPACITY;
        }
        if (Scalars.isByte(type) && region.shape() != Region.Shape.VALUE) {
            proven = false;
            return Scalars.roleOfBytes(type);
        }
        for (int depth = 0; depth < Layouts.DEEPEST_NESTING; depth++) {
            if (wanted != null && start == address && type.isLike(wanted)) {
                break;
            }
            Role role = step();
            if (role != null) {
                return role;
            }
        }
        return Role.UNKNOWN;
    }

    /** Null once it has gone one level down. */
    private @Nullable Role step() {
        return switch (type.kind()) {
            case POINTER, REFERENCE -> start == address ? Role.POINTER : Role.UNKNOWN;
            case INTEGER -> Scalars.roleOfInteger(type, store.wordSize());
            case OTHER_NUMBER -> Role.NUMBER;
            case UNION -> Scalars.roleOfUnion(type);
            case OPAQUE -> Role.UNKNOWN;
            case ARRAY -> intoElement();
            case STRUCT -> intoMember(type.members());
            case VARIANT -> {
                Member selector = type.members().getFirst();
                Member active = Variants.active(store, type, start);
                yield Variants.selector(store, type, start) == Store.MISSING
                        ? Role.UNKNOWN
                        : intoMember(active == null ? List.of(selector) : List.of(selector, active));
            }
        };
    }

    private @Nullable Role intoElement() {
        Type array = type;
        long size = array.target().size();
        if (size == 0) {
            return Role.UNKNOWN;
        }
        if (!entersBytes && Scalars.isByte(array.target())) {
            return Scalars.roleOfBytes(array.target());
        }
        long index = (address - start) / size;
        proven &= index == 0 || address - start < array.size();
        enter(path.at(index), index * size, array.target());
        if (Scalars.isByte(type)) {
            proven &= Scalars.isSurelyText(array);
            return Scalars.roleOfBytes(type);
        }
        return null;
    }

    private @Nullable Role intoMember(List<Member> members) {
        record = type;
        recordStart = start;
        long offset = address - start;
        Member found = null;
        boolean allPlaced = !members.isEmpty();
        for (Member member : members) {
            Type inner = member.type();
            allPlaced &= inner.kind() != TypeKind.OPAQUE || type.kind() == TypeKind.VARIANT;
            boolean isTail =
                    member.offset() == members.getLast().offset() && Layouts.isOpenArray(inner) && isAtEndOfRegion();
            // Later members win: C++ puts them in the padding of a base class, and on top of an empty one.
            if (offset >= member.offset()
                    && (isTail || offset - member.offset() < inner.size())
                    && (found == null || !isEmpty(inner, 0))) {
                found = member;
            }
        }
        if (found == null) {
            return allPlaced ? Role.PADDING : Role.UNKNOWN;
        }
        inSmartPointer |= CContainers.isSmartPointer(type);
        enter(
                path.then(
                        found.name().isEmpty() || NodeContainers.isImplementation(found.type())
                                ? ""
                                : "." + found.name()),
                found.offset(),
                found.type());
        return null;
    }

    private boolean isAtEndOfRegion() {
        return type.language() != Language.ZIG && type == region.element() && !region.isIndexed();
    }

    private static boolean isEmpty(Type type, int depth) {
        return type.kind() == TypeKind.STRUCT
                && depth < Layouts.DEEPEST_NESTING
                && type.size() <= 1
                && (type.members().isEmpty() || isEmpty(type.members().getLast().type(), depth + 1));
    }

    private void enter(Expression longer, long offset, Type inner) {
        path = inSmartPointer ? path : longer;
        start += offset;
        type = inner;
    }

    private Expression spell() {
        if (region.shape() != Region.Shape.POINTEE) {
            return path;
        }
        if (region.element().language() == Language.ZIG) {
            return path.isEmpty() ? Expression.of(".*") : path;
        }
        return path.throughPointer();
    }
}
