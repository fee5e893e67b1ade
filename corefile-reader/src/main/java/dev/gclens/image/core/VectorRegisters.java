package dev.gclens.image.core;

import dev.gclens.image.Architecture;
import dev.gclens.image.Memory;
import dev.gclens.image.Register;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Splits saved vector registers into words: an FXSAVE or XSAVE area on x86, the FPSIMD registers on aarch64. */
final class VectorRegisters {
    private static final int XMM = 160;
    private static final int FXSAVE_SIZE = 512;
    private static final int YMM_UPPER = 576;
    private static final int INTEL_AVX512_END = 2688;

    private final MemorySegment area;
    private final int wordSize;
    private final List<Register> registers = new ArrayList<>();

    private VectorRegisters(MemorySegment area, int wordSize) {
        this.area = area;
        this.wordSize = wordSize;
    }

    static List<Register> of(Architecture architecture, MemorySegment area) {
        VectorRegisters vectors = new VectorRegisters(area, architecture.wordSize());
        switch (architecture) {
            case X86_64 -> vectors.addX86(16, 17);
            case I386 -> vectors.addX86(8, 21);
            case AARCH64 -> vectors.addBank("v", 0, 32, 0, 0, 16, 64);
        }
        return vectors.registers;
    }

    private void addX86(int count, int firstDwarfNumber) {
        if (area.byteSize() < FXSAVE_SIZE) {
            return;
        }
        addBank("xmm", 0, count, XMM, 0, 16, firstDwarfNumber);
        // A component whose bit is clear is all zeros, whatever its bytes say.
        int inUse = area.byteSize() < YMM_UPPER ? 0 : Fields.signed32(area, FXSAVE_SIZE);
        // AMD leaves no room for MPX, so its AVX-512 components come earlier and its area is shorter.
        int zmmUpper = area.byteSize() >= INTEL_AVX512_END ? 1152 : 896;
        if ((inUse & 1 << 2) != 0) {
            addBank("ymm", 0, count, YMM_UPPER, 16, 16, -1);
        }
        if ((inUse & 1 << 6) != 0) {
            addBank("zmm", 0, count, zmmUpper, 32, 32, -1);
        }
        if ((inUse & 1 << 7) != 0 && wordSize == 8) {
            addBank("zmm", 16, 16, zmmUpper + 512, 0, 64, -1);
        }
    }

    /** Adds {@code size} bytes, from byte {@code from} on, of each of {@code count} registers. */
    private void addBank(String prefix, int first, int count, int offset, int from, int size, int firstDwarfNumber) {
        if (offset + (long) count * size > area.byteSize()) {
            return;
        }
        for (int i = 0; i < count; i++) {
            for (int at = 0; at < size; at += wordSize) {
                // On aarch64 a function must restore the lower halves of v8 to v15.
                boolean preserved = prefix.equals("v") && i >= 8 && i < 16 && at == 0;
                registers.add(new Register(
                        prefix + (first + i) + "[" + (from + at) / wordSize + "]",
                        at == 0 && firstDwarfNumber >= 0 ? firstDwarfNumber + i : -1,
                        preserved ? Register.Role.PRESERVED : Register.Role.VECTOR,
                        Memory.word(area, offset + (long) i * size + at, wordSize)));
            }
        }
    }
}
