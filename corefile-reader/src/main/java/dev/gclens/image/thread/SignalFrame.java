package dev.gclens.image.thread;

import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;

/**
 * What the kernel pushed to run a signal handler.
 *
 * @param interrupted the thread as the signal found it
 * @param alternateStack the stack to which the kernel switched for the handler, or an empty range if it did not
 */
public record SignalFrame(Range range, ThreadState interrupted, Range alternateStack) {}
