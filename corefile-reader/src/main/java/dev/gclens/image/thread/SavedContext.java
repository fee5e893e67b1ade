package dev.gclens.image.thread;

import dev.gclens.image.Range;

/**
 * A {@code ucontext_t} that {@code getcontext} or {@code swapcontext} filled.
 *
 * @param range the structure itself, whose saved registers may hold pointers
 * @param stack the stack that {@code makecontext} gave it, or an empty range if it runs on another
 */
public record SavedContext(Range range, long stackPointer, Range stack) {}
