package dev.gclens.image.debug.dwarf;

import com.sun.jna.Native;
import com.sun.jna.Pointer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One ELF file, open in libdw until the child ends. */
final class DwarfFile {
    private static final int READ_ONLY = 0;
    private static final int ELF_READ_MAPPED = 8;
    private static final int SKELETON_UNIT = 4;

    /** Enough for the general registers and the return address on every supported processor. */
    private static final int REGISTERS = 32;

    private final long elf;
    private final boolean hasDwarf;
    private final Pointer scratch = new Pointer(Native.malloc(3L * Expressions.OPERATION_BYTES));
    private long dwarf;
    private long exceptionFrames;
    private @Nullable List<Die> units;

    private DwarfFile(long elf, boolean hasDwarf) {
        this.elf = elf;
        this.hasDwarf = hasDwarf;
    }

    static DwarfFile open(String path) {
        return new DwarfFile(Libdw.elf_begin(Libdw.open(path, READ_ONLY), ELF_READ_MAPPED, 0), true);
    }

    /** Code that has no file, such as the vDSO. */
    static DwarfFile of(byte[] image) {
        Pointer copy = new Pointer(Native.malloc(image.length));
        copy.write(0, image, 0, image.length);
        return new DwarfFile(Libdw.elf_memory(copy, image.length), false);
    }

    /** Opening the debug sections inflates the compressed ones, so it waits until they are needed. */
    private long dwarf() {
        if (dwarf == 0 && hasDwarf && elf != 0) {
            dwarf = Libdw.dwarf_begin_elf(elf, 0, 0);
        }
        return dwarf;
    }

    /** With split DWARF, these are the units in the .dwo files. */
    List<Die> units() {
        if (units == null) {
            units = new ArrayList<>();
            long[] next = new long[1];
            byte[] type = new byte[1];
            Die unit = new Die();
            Die split = new Die();
            while (dwarf() != 0
                    && Libdw.dwarf_get_units(dwarf, next[0], next, 0, type, unit.struct, split.struct) == 0) {
                Die found = type[0] == SKELETON_UNIT && split.identity() != 0 ? split : unit;
                if (found.identity() != 0) {
                    units.add(found);
                }
                unit = new Die();
                split = new Die();
            }
        }
        return units;
    }

    @Nullable
    Die unitAt(long address) {
        // Only GCC can be relied on for the index of addresses, and there it names the skeleton of a split unit.
        Die indexed = new Die();
        if (dwarf() != 0
                && Libdw.dwarf_addrdie(dwarf, address, indexed.struct) != 0
                && indexed.covers(address)
                && Libdw.dwarf_child(indexed.struct, new Die().struct) == 0) {
            return indexed;
        }
        for (Die unit : units()) {
            if (unit.covers(address)) {
                return unit;
            }
        }
        return null;
    }

    UnwindRule unwindRule(long address) {
        if (exceptionFrames == 0) {
            exceptionFrames = Libdw.dwarf_getcfi_elf(elf);
        }
        long[] frame = new long[1];
        if (Libdw.dwarf_cfi_addrframe(exceptionFrames, address, frame) != 0
                && Libdw.dwarf_cfi_addrframe(Libdw.dwarf_getcfi(dwarf()), address, frame) != 0) {
            return UnwindRule.NONE;
        }
        long[] operations = new long[1];
        long[] count = new long[1];
        List<List<Operation>> registers = new ArrayList<>();
        for (int register = 0; register < REGISTERS; register++) {
            boolean known = Libdw.dwarf_frame_register(frame[0], register, scratch, operations, count) == 0;
            registers.add(Expressions.copy(operations[0], known ? count[0] : 0, null));
        }
        boolean known = Libdw.dwarf_frame_cfa(frame[0], operations, count) == 0;
        List<Operation> frameAddress = Expressions.copy(operations[0], known ? count[0] : 0, null);
        byte[] isSignal = new byte[1];
        int returnRegister = Libdw.dwarf_frame_info(frame[0], 0, 0, isSignal);
        Native.free(frame[0]);
        return new UnwindRule(frameAddress, registers, returnRegister, isSignal[0] != 0);
    }
}
