package dev.gclens.image;

import java.lang.foreign.MemorySegment;
import java.util.List;

/** The calls that led to some event in a traced process. */
public sealed interface CallStack {
    /** The thread as it stood, and its stack from the stack pointer on. Most of these are never worth unwinding. */
    record Copied(ThreadState thread, MemorySegment bytes) implements CallStack {}

    /** An address within each frame's running instruction, innermost first. */
    record Unwound(List<Long> code) implements CallStack {}
}
