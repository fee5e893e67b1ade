package dev.gclens.image.core;

import static dev.gclens.image.Register.Role.CONTROL;
import static dev.gclens.image.Register.Role.PRESERVED;
import static dev.gclens.image.Register.Role.SCRATCH;

import dev.gclens.image.Architecture;
import dev.gclens.image.Register;
import java.util.ArrayList;
import java.util.List;

/**
 * Where Linux keeps a processor's general registers. Positions count words.
 *
 * @param slots the stack pointer and the program counter come last, in that order
 * @param setWords the length of {@code user_regs_struct}
 * @param systemCall the position there of the system call's number, or -1
 */
record RegisterLayout(List<Slot> slots, int setWords, int systemCall) {
    /** A register, with its position in {@code user_regs_struct} and in a signal frame's general registers. */
    record Slot(String name, int dwarfNumber, Register.Role role, int inSet, int inContext) {}

    static RegisterLayout of(Architecture architecture) {
        return switch (architecture) {
            case X86_64 ->
                new RegisterLayout(
                        List.of(
                                new Slot("rax", 0, SCRATCH, 10, 13),
                                new Slot("rdx", 1, SCRATCH, 12, 12),
                                new Slot("rcx", 2, SCRATCH, 11, 14),
                                new Slot("rbx", 3, PRESERVED, 5, 11),
                                new Slot("rsi", 4, SCRATCH, 13, 9),
                                new Slot("rdi", 5, SCRATCH, 14, 8),
                                new Slot("rbp", 6, PRESERVED, 4, 10),
                                new Slot("r8", 8, SCRATCH, 9, 0),
                                new Slot("r9", 9, SCRATCH, 8, 1),
                                new Slot("r10", 10, SCRATCH, 7, 2),
                                new Slot("r11", 11, SCRATCH, 6, 3),
                                new Slot("r12", 12, PRESERVED, 3, 4),
                                new Slot("r13", 13, PRESERVED, 2, 5),
                                new Slot("r14", 14, PRESERVED, 1, 6),
                                new Slot("r15", 15, PRESERVED, 0, 7),
                                new Slot("rsp", 7, CONTROL, 19, 15),
                                new Slot("rip", 16, CONTROL, 16, 16)),
                        27,
                        15);
            case I386 ->
                new RegisterLayout(
                        List.of(
                                new Slot("eax", 0, SCRATCH, 6, 11),
                                new Slot("ecx", 1, SCRATCH, 1, 10),
                                new Slot("edx", 2, SCRATCH, 2, 9),
                                new Slot("ebx", 3, PRESERVED, 0, 8),
                                new Slot("ebp", 5, PRESERVED, 5, 6),
                                new Slot("esi", 6, PRESERVED, 3, 5),
                                new Slot("edi", 7, PRESERVED, 4, 4),
                                new Slot("esp", 4, CONTROL, 15, 7),
                                new Slot("eip", 8, CONTROL, 12, 14)),
                        17,
                        11);
            case AARCH64 -> new RegisterLayout(aarch64(), 34, -1);
        };
    }

    private static List<Slot> aarch64() {
        List<Slot> slots = new ArrayList<>();
        for (int i = 0; i <= 30; i++) {
            slots.add(new Slot("x" + i, i, i >= 19 && i <= 29 ? PRESERVED : SCRATCH, i, i));
        }
        slots.add(new Slot("sp", 31, CONTROL, 31, 31));
        slots.add(new Slot("pc", 32, CONTROL, 32, 32));
        return slots;
    }
}
