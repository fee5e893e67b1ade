package dev.gclens.image.debug.dwarf;

import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Copies DWARF expressions out of libdw's memory. */
final class Expressions {
    /** A Dwarf_Op is four words: the code, two operands and an offset. */
    static final int OPERATION_BYTES = 32;

    private static final Set<Integer> INDEXED_ADDRESSES = Set.of(0xa1, 0xfb);
    private static final Set<Integer> INDEXED_CONSTANTS = Set.of(0xa2, 0xfc);

    private Expressions() {}

    /** Operands that index the table of addresses are looked up through {@code attribute}, which holds them. */
    static List<Operation> copy(long first, long count, long @Nullable [] attribute) {
        List<Operation> operations = new ArrayList<>();
        for (long address = first; address < first + count * OPERATION_BYTES; address += OPERATION_BYTES) {
            Pointer operation = new Pointer(address);
            int code = operation.getByte(0) & 0xFF;
            long[] operand = {operation.getLong(8)};
            if (attribute != null && (INDEXED_ADDRESSES.contains(code) || INDEXED_CONSTANTS.contains(code))) {
                long[] entry = new long[3];
                if (Libdw.dwarf_getlocation_attr(attribute, address, entry) != 0
                        || (Libdw.dwarf_formaddr(entry, operand) != 0 && Libdw.dwarf_formudata(entry, operand) != 0)) {
                    return List.of();
                }
                code = INDEXED_ADDRESSES.contains(code) ? Operation.ADDRESS : Operation.CONSTANT;
            }
            operations.add(new Operation(code, operand[0], operation.getLong(16)));
        }
        return operations;
    }
}
