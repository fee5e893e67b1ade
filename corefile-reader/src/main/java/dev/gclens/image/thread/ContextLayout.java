package dev.gclens.image.thread;

import dev.gclens.image.Architecture;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.List;

/**
 * Offsets in a {@code ucontext_t}, which the kernel and glibc share.
 *
 * @param marker the word by which a context is recognised: on x86 the pointer to the floating-point registers, on
 *     aarch64 the header of their record
 * @param floatingPoint where glibc keeps those registers
 * @param size as far as glibc writes
 * @param preserved the registers that outlive a call: r12 to r15, rbp and rbx; edi, esi, ebp and ebx; x19 to x29
 */
record ContextLayout(
        int registers,
        int stackPointer,
        int programCounter,
        int marker,
        int floatingPoint,
        int size,
        List<Range> preserved) {
    /** The magic number and the size of aarch64's {@code fpsimd_context}, as one word. */
    static final long FPSIMD_HEADER = 528L << 32 | 0x46508001;

    static ContextLayout of(Architecture architecture) {
        return switch (architecture) {
            case X86_64 ->
                new ContextLayout(40, 160, 168, 224, 424, 936, List.of(new Range(72, 104), new Range(120, 136)));
            case I386 -> new ContextLayout(20, 48, 76, 96, 236, 348, List.of(new Range(36, 48), new Range(52, 56)));
            case AARCH64 -> new ContextLayout(184, 432, 440, 464, 480, 4560, List.of(new Range(336, 424)));
        };
    }

    /** The context's {@code uc_stack}. */
    static Range stack(Memory memory, long context) {
        long word = memory.wordSize();
        return Range.ofLength(memory.wordOr(context + 2 * word, 0), memory.wordOr(context + 4 * word, 0));
    }
}
