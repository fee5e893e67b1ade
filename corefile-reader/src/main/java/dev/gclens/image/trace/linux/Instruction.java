package dev.gclens.image.trace.linux;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * An x86-64 instruction with an operand in memory, decoded just far enough to know that operand.
 *
 * @param opcode 0x0F00 is added for those of the longer maps
 * @param length up to the end of the operand, and so without any immediate
 * @param base the number of a register, or -1; so is {@code index}
 */
public record Instruction(int opcode, boolean isWide, int length, int base, int index, int scale, int displacement) {
    public static final int LONGEST = 15;

    private static final List<String> REGISTERS = List.of(
            "rax", "rcx", "rdx", "rbx", "rsp", "rbp", "rsi", "rdi", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
            "r15");
    private static final Set<Integer> PREFIXES = Set.of(0x26, 0x2E, 0x36, 0x3E, 0x64, 0x65, 0x66, 0xF0, 0xF2, 0xF3);
    /** ADD, OR, AND, SUB, XOR and MOV into a register. */
    private static final Set<Integer> LOADS = Set.of(0x03, 0x0B, 0x23, 0x2B, 0x33, 0x8B);

    private static final int STORE = 0x89;
    private static final int LONGER = 0x0F00;

    /** The one at the start of {@link #LONGEST} bytes, unless it reads and writes no memory through an operand. */
    public static Optional<Instruction> in(byte[] code) {
        ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(code, 2 * LONGEST)).order(ByteOrder.LITTLE_ENDIAN);
        int opcode = bytes.get() & 0xFF;
        while (PREFIXES.contains(opcode)) {
            opcode = bytes.get() & 0xFF;
        }
        int extension = opcode >>> 4 == 4 ? opcode : 0;
        opcode = extension == 0 ? opcode : bytes.get() & 0xFF;
        if (opcode == 0xC4 || opcode == 0xC5 || opcode == 0x62) {
            // VEX and EVEX hold the bits of a REX prefix inverted, and the short form has none for base and index.
            extension = opcode == 0xC5 ? 0 : ~bytes.get(bytes.position()) >>> 5 & 3;
            bytes.position(bytes.position() + (opcode == 0xC5 ? 1 : opcode == 0xC4 ? 2 : 3));
            opcode = LONGER | (bytes.get() & 0xFF);
            return opcode == (LONGER | 0x77) ? Optional.empty() : withOperand(opcode, extension, bytes);
        }
        if (opcode == 0x0F) {
            opcode = LONGER | (bytes.get() & 0xFF);
            bytes.position(bytes.position() + (opcode == (LONGER | 0x38) || opcode == (LONGER | 0x3A) ? 1 : 0));
        }
        return touchesOperand(opcode) ? withOperand(opcode, extension, bytes) : Optional.empty();
    }

    /** Whether these bytes can end in an instruction that loads a whole word into a general register. */
    public static boolean endsInLoad(byte[] code) {
        return endsIn(LOADS, code);
    }

    /** The same, for one that stores such a register. */
    public static boolean endsInStore(byte[] code) {
        return endsIn(Set.of(STORE), code);
    }

    private static boolean endsIn(Set<Integer> opcodes, byte[] code) {
        return IntStream.range(0, code.length)
                .anyMatch(start -> in(Arrays.copyOfRange(code, start, code.length))
                        .filter(last ->
                                last.isWide && opcodes.contains(last.opcode) && start + last.length == code.length)
                        .isPresent());
    }

    /** Whether it loads a whole word into a general register. */
    public boolean isLoad() {
        return isWide && LOADS.contains(opcode);
    }

    /** Where the operand lies, if a register has a part in that. */
    public long address(Registers registers) {
        return (base < 0 ? 0 : registers.get(REGISTERS.get(base)))
                + (index < 0 ? 0 : registers.get(REGISTERS.get(index)) << scale)
                + displacement;
    }

    /** LEA, the long NOPs and the prefetches have an operand that they do not touch. */
    private static boolean touchesOperand(int opcode) {
        int low = opcode & 0xFF;
        if (opcode >= LONGER) {
            return (low >= 0x10 && low <= 0x17)
                    || (low >= 0x28 && low <= 0x2F)
                    || (low >= 0x38 && low <= 0x7F && low != 0x77)
                    || (low >= 0x90 && low <= 0x9F)
                    || (low >= 0xAF && low <= 0xC7)
                    || low >= 0xD0;
        }
        return (low < 0x40 && (low & 7) < 4)
                || (low >= 0x80 && low <= 0x8B)
                || (low >= 0xD8 && low <= 0xDF)
                || List.of(0x63, 0x69, 0x6B, 0xC0, 0xC1, 0xC6, 0xC7, 0xD1, 0xD3, 0xF6, 0xF7, 0xFE, 0xFF)
                        .contains(low);
    }

    private static Optional<Instruction> withOperand(int opcode, int extension, ByteBuffer bytes) {
        int form = bytes.get() & 0xFF;
        int mode = form >>> 6;
        if (mode == 3) {
            return Optional.empty();
        }
        int scaled = (form & 7) == 4 ? bytes.get() & 0xFF : 4 << 3 | (form & 7);
        int index = (scaled >>> 3 & 7) | (extension & 2) << 2;
        boolean lacksBase = mode == 0 && (scaled & 7) == 5;
        int displacement = mode == 1 ? bytes.get() : mode == 2 || lacksBase ? bytes.getInt() : 0;
        return Optional.of(new Instruction(
                opcode,
                (extension & 8) != 0,
                bytes.position(),
                lacksBase ? -1 : (scaled & 7) | (extension & 1) << 3,
                index == 4 ? -1 : index,
                scaled >>> 6,
                displacement));
    }
}
