package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.List;

/** Finds the pointers and containers in typed memory. It recurses over a type's members, and never over the heap. */
record PointerScan(Store store, Layouts layouts) {
    /** A walk takes long arrays this many elements at a time, so that one of them cannot starve the rest. */
    static final int BATCH = 256;

    interface Visitor {
        /** A pointer that is not null. */
        void pointer(long slot, Type type, long value, boolean proven);

        void container(Contents contents, boolean proven);

        /** An array inside the value, which the visitor scans when it sees fit. */
        void array(Region elements);
    }

    /** Scans those of a region's elements from {@code from} up to {@code to} that are in use. */
    void scan(Region region, long from, long to, Visitor visitor) {
        Layout layout = layouts.of(region.element());
        long end = layout.hasPointers() ? Math.min(to, region.length()) : 0;
        for (long index = from; index < end; index++) {
            if (region.isInUse(index)) {
                scan(layout, region.startOf(index), region.endOf(index), index < region.proven(), visitor, 0);
            }
        }
    }

    private void scan(Layout layout, long address, long end, boolean proven, Visitor visitor, int depth) {
        Type type = layout.type();
        if (type.isPointer()) {
            long value = store.word(address);
            if (value > 0) {
                visitor.pointer(address, type, value, proven);
            }
        } else if (type.kind() == TypeKind.ARRAY) {
            long size = type.target().size();

            long count = (end - address) / size;
            visitor.array(Region.elements(
                    address, type.target(), count, count, proven ? Math.max(1, type.size() / size) : 0));
        } else if (type.kind() == TypeKind.UNION) {
            scanUnion(type, address, "", visitor);
        } else if (depth < Layouts.DEEPEST_NESTING) {
            scanMembers(layout, address, end, proven, visitor, depth);
        }
    }

    private void scanMembers(Layout layout, long address, long end, boolean proven, Visitor visitor, int depth) {
        Contents contents =
                layout.container() == null ? null : layout.container().read(address);
        if (contents != null) {
            visitor.container(contents, proven);
        }
        Type type = layout.type();
        List<Member> parts = layout.parts();
        if (type.kind() == TypeKind.VARIANT) {
            Member active = Variants.active(store, type, address);
            parts = active != null && layouts.of(active.type()).hasPointers() ? List.of(active) : List.of();
        }
        for (Member part : parts) {
            if (part.type().kind() == TypeKind.UNION) {
                scanUnion(part.type(), address + part.offset(), Unions.tagOf(type, address, store), visitor);
                continue;
            }
            // A struct that was read as a container has one pointer of its own, which has been dealt with.
            if (contents == null || !part.type().isPointer()) {
                long start = address + part.offset();
                boolean isTail = layout.isFlexible()
                        && part.offset() == type.members().getLast().offset();
                scan(
                        layouts.of(part.type()),
                        start,
                        isTail ? end : Math.min(end, start + part.type().size()),
                        proven,
                        visitor,
                        depth + 1);
            }
        }
    }

    private void scanUnion(Type union, long address, String tag, Visitor visitor) {
        layouts.alternative(union, address, tag)
                .ifPresent(member -> visitor.pointer(address, member.type(), store.word(address), false));
    }
}
