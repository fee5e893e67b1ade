package dev.gclens.image.thread;

import dev.gclens.image.Range;
import java.util.List;

/**
 * A {@code ucontext_t} that {@code getcontext} or {@code swapcontext} filled.
 *
 * @param range the structure itself, much of which is never written
 * @param registers where it has the registers that a switch preserves, which may hold pointers
 * @param stack the stack that {@code makecontext} gave it, or an empty range if it runs on another
 */
public record SavedContext(Range range, List<Range> registers, long stackPointer, Range stack) {}
