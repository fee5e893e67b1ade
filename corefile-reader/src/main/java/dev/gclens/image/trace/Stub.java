package dev.gclens.image.trace;

import dev.gclens.image.Architecture;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/**
 * A few instructions that stand in for a function. If an argument meets a condition they stop the thread, and in any
 * case they go on to the function. They stop it with SIGSTOP: unlike a trap, that neither depends on the thread's mask
 * and the program's handlers, nor changes them.
 *
 * @param counter the program counter's name
 * @param arguments the registers of a function's first three arguments
 * @param savedArguments those that hold the first two meanwhile
 */
record Stub(Architecture architecture, String counter, List<String> arguments, List<String> savedArguments) {
    static final int SIZE = 64;
    /** Where a thread stands when it stops. */
    static final int STOP_OFFSET = 40;

    /** When to stop. */
    enum Condition {
        FIRST_EQUALS,
        THIRD_AT_LEAST
    }

    static Optional<Stub> of(Architecture architecture) {
        return switch (architecture) {
            case X86_64 ->
                Optional.of(new Stub(architecture, "rip", List.of("rdi", "rsi", "rdx"), List.of("r8", "r9")));
            case AARCH64 -> Optional.of(new Stub(architecture, "pc", List.of("x0", "x1", "x2"), List.of("x9", "x10")));
            case I386 -> Optional.empty();
        };
    }

    /** A first argument's operand is below 4096, and a third's a multiple of that. Signal 0 stops nothing. */
    byte[] code(Condition condition, int operand, int signal, long function) {
        ByteBuffer code = ByteBuffer.allocate(SIZE).order(ByteOrder.LITTLE_ENDIAN);
        boolean isFirst = condition == Condition.FIRST_EQUALS;
        if (architecture == Architecture.X86_64) {
            add(code, "f30f1efa"); // endbr64
            add(code, isFirst ? "9081ff" : "4881fa").putInt(operand); // cmp edi or rdx
            add(code, isFirst ? "7521" : "7221"); // jne or jb, to the jump
            add(code, "4989f8" + "4989f1"); // mov r8, rdi; mov r9, rsi
            add(code, "b8ba000000" + "0f05" + "89c7"); // gettid; mov edi, eax
            add(code, "be").putInt(signal); // mov esi
            add(code, "b8c8000000" + "0f05"); // tkill
            add(code, "4c89c7" + "4c89ce"); // mov rdi, r8; mov rsi, r9
            add(code, "ff2504000000"); // jmp through the last word
        } else {
            code.putInt(0xD503245F); // bti c
            code.putInt(isFirst ? 0x7100001F | operand << 10 : 0xF140005F | operand >>> 12 << 10); // cmp w0 or x2
            code.putInt(isFirst ? 0x54000141 : 0x54000143); // b.ne or b.lo, to the jump
            code.putInt(0xAA0003E9).putInt(0xAA0103EA); // mov x9, x0; mov x10, x1
            code.putInt(0xD2801648).putInt(0xD4000001); // gettid
            code.putInt(0xD2800001 | signal << 5); // mov x1
            code.putInt(0xD2801048).putInt(0xD4000001); // tkill
            code.putInt(0xAA0903E0).putInt(0xAA0A03E1); // mov x0, x9; mov x1, x10
            code.putInt(0x58000050).putInt(0xD61F0200); // ldr x16 from the last word; br x16
        }
        return code.putLong(SIZE - Long.BYTES, function).array();
    }

    private static ByteBuffer add(ByteBuffer code, String hex) {
        return code.put(HexFormat.of().parseHex(hex));
    }
}
