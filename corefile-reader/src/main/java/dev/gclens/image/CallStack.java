package dev.gclens.image;

import java.util.List;
import java.lang.foreign.MemorySegment;
/** The calls that led to some event in a traced process. */
public sealed interface CallStack {
    /** The thread as it stood, and its stack from the stack pointer on. Most of these are never worth unwinding. */
    record Copied(ThreadState thread, MemorySegment bytes) implements CallStack {}

    /** An address within each frame's running instruction, innermost first. */
    record Unwound(List<Long> code) implements CallStack {}
}
