package dev.gclens.image.thread;

import dev.gclens.image.Architecture;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.core.RegisterSets;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Recognises signal frames on a thread's stack by their shape, without unwinding. */
public final class SignalFrames {
    private static final int DEEPEST_HANDLER = 1 << 20;
    private static final int DEEPEST_NESTING = 16;
    private static final int SIGNAL_INFO_SIZE = 128;
    private static final int LARGEST_VECTOR_AREA = 16384;
    private static final int XSAVE_MAGIC = 0x46505853;

    /** On one stack, only the red zone and padding lie between a frame and what it interrupted. */
    private static final int LARGEST_GAP = 512;

    private final Memory memory;
    private final Architecture architecture;
    private final ContextLayout layout;

    /** Where a frame's parts are. i386 has an older form, whose {@code context} has only the registers. */
    private record Extent(Range frame, Range vectors, boolean namesStack) {}

    private SignalFrames(ProcessImage image) {
        memory = image.memory();
        architecture = image.architecture();
        layout = ContextLayout.of(architecture);
    }

    /**
     * The frames of the handlers that the thread is in, innermost first. A frame on an alternate stack is certain. One
     * on the ordinary stack may be left over from a handler that has returned, in bytes that a later call has not yet
     * written, so what lies below it must still be treated as live.
     */
    public static List<SignalFrame> of(ProcessImage image, ThreadState thread) {
        SignalFrames search = new SignalFrames(image);
        List<SignalFrame> frames = new ArrayList<>();
        Optional<SignalFrame> frame = search.above(thread);
        while (frame.isPresent() && frames.size() < DEEPEST_NESTING) {
            frames.add(frame.get());
            frame = search.above(frame.get().interrupted());
        }
        return frames;
    }

    private Optional<SignalFrame> above(ThreadState thread) {
        Mapping stack = memory.mappingAt(thread.stackPointer());
        if (stack == null) {
            return Optional.empty();
        }
        // A thread's descriptor tops its stack, and another thread's stack may follow in the same mapping.
        long toDescriptor = thread.threadPointer() - thread.stackPointer();
        long depth = toDescriptor > 0 ? Math.min(toDescriptor, DEEPEST_HANDLER) : DEEPEST_HANDLER;
        Range searched = stack.range().intersection(Range.ofLength(thread.stackPointer(), depth));
        Range markers =
                architecture == Architecture.AARCH64 ? Range.ofLength(ContextLayout.FPSIMD_HEADER, 1) : searched;
        List<SignalFrame> frames = new ArrayList<>();
        memory.forEachWordIn(searched, markers, (address, marker) -> {
            long context = address - layout.marker();
            if (frames.isEmpty() && context >= searched.start()) {
                shape(context, marker)
                        .flatMap(shape -> frame(thread, context, shape))
                        .ifPresent(frames::add);
            }
        });
        return frames.isEmpty() ? Optional.empty() : Optional.of(frames.getFirst());
    }

    private Optional<SignalFrame> frame(ThreadState thread, long context, Extent shape) {
        if (!memory.has(shape.frame().start(), shape.frame().length())) {
            return Optional.empty();
        }
        Range registers = new Range(context + layout.registers(), context + layout.marker());
        ThreadState interrupted =
                RegisterSets.interrupted(architecture, thread, copy(registers), copy(shape.vectors()));
        if (Range.ofLength(shape.frame().end(), LARGEST_GAP).contains(interrupted.stackPointer())) {
            return Optional.of(new SignalFrame(shape.frame(), interrupted, Range.EMPTY));
        }
        Range alternate = shape.namesStack()
                ? ContextLayout.stack(memory, context)
                : new Range(thread.stackPointer(), shape.frame().end());
        return alternate.contains(thread.stackPointer()) && alternate.contains(shape.frame())
                ? Optional.of(new SignalFrame(shape.frame(), interrupted, alternate))
                : Optional.empty();
    }

    private Optional<Extent> shape(long context, long marker) {
        return switch (architecture) {
            case X86_64 -> x8664(context, marker);
            case I386 -> i386(context, marker);
            case AARCH64 -> aarch64(context);
        };
    }

    /** The return address, the context, siginfo, and then the vector area. */
    private Optional<Extent> x8664(long context, long vectors) {
        long codeSegment = memory.wordOr(context + 184, 0) & 0xffff;
        if (vectors < context + 432 || vectors > context + 1024 || vectors % 16 != 0 || codeSegment != 0x33) {
            return Optional.empty();
        }
        Range area = vectorArea(vectors);
        return Optional.of(new Extent(new Range(context - 8, area.end()), area, true));
    }

    /** The vector area follows an FSAVE header. Without SA_SIGINFO, only the signal's number precedes the registers. */
    private Optional<Extent> i386(long context, long floatingPoint) {
        long registers = context + layout.registers();
        long codeSegment = memory.wordOr(registers + 60, 0) & 0xffff;
        if (floatingPoint < registers + 88
                || floatingPoint > registers + 1024
                || (codeSegment != 0x23 && codeSegment != 0x73)
                || memory.wordOr(registers + 28, 0) != memory.wordOr(registers + 68, -1)) {
            return Optional.empty();
        }
        long withInfo = context - SIGNAL_INFO_SIZE - 16;
        boolean hasInfo = memory.wordOr(withInfo + 12, 0) == context;
        Range area = vectorArea(floatingPoint + 112);
        return Optional.of(new Extent(new Range(hasInfo ? withInfo : registers - 8, area.end()), area, hasInfo));
    }

    /** Unlike getcontext, the kernel ends the frame with a copy of the frame pointer and the link register. */
    private Optional<Extent> aarch64(long context) {
        long framePointer = memory.wordOr(context + layout.registers() + 29 * 8, 0);
        long link = memory.wordOr(context + layout.registers() + 30 * 8, 0);
        long end = context + layout.size();
        boolean isUnlinked = memory.wordOr(context + 8, -1) == 0;
        for (long at = end; isUnlinked && at < end + LARGEST_VECTOR_AREA; at += 16) {
            if (memory.wordOr(at, -1) == framePointer && memory.wordOr(at + 8, -1) == link) {
                Range vectors = Range.ofLength(context + layout.floatingPoint(), 512);
                return Optional.of(new Extent(new Range(context - SIGNAL_INFO_SIZE, at + 16), vectors, true));
            }
        }
        return Optional.empty();
    }

    /** An FXSAVE area says in its spare bytes whether an XSAVE area goes on after it, and how long the whole is. */
    private Range vectorArea(long start) {
        boolean extended = (int) memory.wordOr(start + 464, 0) == XSAVE_MAGIC;
        long size = extended ? (int) memory.wordOr(start + 480, 0) : 0;
        return Range.ofLength(start, Math.clamp(size, 512, LARGEST_VECTOR_AREA));
    }

    private MemorySegment copy(Range range) {
        return MemorySegment.ofArray(memory.bytes(range.start(), (int) range.length()));
    }
}
