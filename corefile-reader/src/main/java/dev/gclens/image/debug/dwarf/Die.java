package dev.gclens.image.debug.dwarf;

import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A debugging information entry. A missing or damaged attribute reads as absent. */
final class Die {
    /** DW_FORM_sec_offset and DW_FORM_loclistx. */
    private static final Set<Integer> LIST_FORMS = Set.of(0x17, 0x22);

    /** A Dwarf_Die: the entry's address, its unit, and two words of libdw's own. */
    final long[] struct = new long[4];

    /** Unique among all open files. */
    long identity() {
        return struct[0];
    }

    long unitIdentity() {
        return struct[1];
    }

    int tag() {
        return Libdw.dwarf_tag(struct);
    }

    Die unit() {
        Die unit = new Die();
        Libdw.dwarf_diecu(struct, unit.struct, 0, 0);
        return unit;
    }

    int addressSize() {
        byte[] size = new byte[1];
        Libdw.dwarf_cu_info(unitIdentity(), 0, 0, 0, 0, 0, size, 0);
        return size[0];
    }

    List<Die> children() {
        List<Die> children = new ArrayList<>();
        Die next = new Die();
        for (int status = Libdw.dwarf_child(struct, next.struct); status == 0; ) {
            children.add(next);
            next = new Die();
            status = Libdw.dwarf_siblingof(children.getLast().struct, next.struct);
        }
        return children;
    }

    boolean covers(long address) {
        return Libdw.dwarf_haspc(struct, address) == 1;
    }

    /** The code that this entry describes. */
    List<Range> ranges() {
        List<Range> ranges = new ArrayList<>();
        long[] base = new long[1];
        long[] start = new long[1];
        long[] end = new long[1];
        for (long next = 0; (next = Libdw.dwarf_ranges(struct, next, base, start, end)) > 0; ) {
            ranges.add(new Range(start[0], end[0]));
        }
        return ranges;
    }

    /** Unlike the readers of values, this does not look at the declaration that the entry completes. */
    boolean has(int name) {
        return Libdw.dwarf_hasattr(struct, name) != 0;
    }

    String name() {
        return text(Attribute.NAME);
    }

    String text(int name) {
        long[] attribute = attribute(name);
        return attribute == null ? "" : Objects.requireNonNullElse(Libdw.dwarf_formstring(attribute), "");
    }

    long number(int name, long fallback) {
        long[] attribute = attribute(name);
        long[] value = new long[1];
        return attribute != null && Libdw.dwarf_formudata(attribute, value) == 0 ? value[0] : fallback;
    }

    @Nullable
    Die reference(int name) {
        long[] attribute = attribute(name);
        Die target = new Die();
        return attribute != null && Libdw.dwarf_formref_die(attribute, target.struct) != 0 ? target : null;
    }

    /** The expression that applies while the program is at {@code address}, or an empty one. */
    List<Operation> expression(int name, long address) {
        long[] attribute = new long[3];
        long[] operations = new long[1];
        long[] count = new long[1];
        if (Libdw.dwarf_attr(struct, name, attribute) == 0
                || Libdw.dwarf_getlocation_addr(attribute, address, operations, count, 1) != 1) {
            return List.of();
        }
        return Expressions.copy(operations[0], count[0], attribute);
    }

    /** Whether the compiler has said for which code the location holds. */
    boolean hasLocationList() {
        long[] attribute = attribute(Attribute.LOCATION);
        return attribute != null && LIST_FORMS.contains((int) (attribute[0] >>> Integer.SIZE));
    }

    private long @Nullable [] attribute(int name) {
        long[] attribute = new long[3];
        return Libdw.dwarf_attr_integrate(struct, name, attribute) == 0 ? null : attribute;
    }
}
