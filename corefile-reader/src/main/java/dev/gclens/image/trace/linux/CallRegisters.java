package dev.gclens.image.trace.linux;

import dev.gclens.image.Architecture;
import java.util.List;
import java.util.Optional;

/**
 * How a 64-bit thread makes a system call.
 *
 * @param instructionBytes the length of the instruction that makes it
 */
record CallRegisters(
        String counter,
        String stackPointer,
        int instructionBytes,
        String number,
        List<String> arguments,
        String result) {
    static Optional<CallRegisters> of(Architecture architecture) {
        return switch (architecture) {
            case X86_64 ->
                Optional.of(new CallRegisters(
                        "rip", "rsp", 2, "rax", List.of("rdi", "rsi", "rdx", "r10", "r8", "r9"), "rax"));
            case AARCH64 ->
                Optional.of(new CallRegisters("pc", "sp", 4, "x8", List.of("x0", "x1", "x2", "x3", "x4", "x5"), "x0"));
            case I386 -> Optional.empty();
        };
    }
}
