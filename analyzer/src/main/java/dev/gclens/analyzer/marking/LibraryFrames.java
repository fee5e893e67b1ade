package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.ReturnAddresses;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Architecture;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;

/**
 * The C library's frames at the end of a stack, as when a thread waits or aborts. They leave much of their space
 * unwritten, and keep their caller's registers only just below each return address.
 */
final class LibraryFrames {
    static final Suspicion SUSPICION = new Suspicion(
            "library-frame",
            Cause.STALE_STACK,
            Proof.LIKELY,
            "The word lies in a frame of the C library, away from where registers are saved, so it is left over from an earlier call.");

    /** More than x86 has registers to preserve. */
    private static final int SAVED_WORDS = 8;

    private static final int MAX_DEPTH = 16 << 10;

    private LibraryFrames() {}

    static void raise(Subject subject, SuspectWords suspects) {
        if (subject.image().architecture() == Architecture.AARCH64) {
            // There the saved registers lie at either end of a frame.
            return;
        }
        ReturnAddresses returns = subject.calls().returnAddresses();
        for (Root root : subject.collector().roots()) {
            ThreadState thread = root.thread();
            if (root.kind() == RootKind.STACK
                    && thread != null
                    && root.range().contains(thread.stackPointer())
                    && returns.isCode(thread.programCounter())
                    && !returns.isProgramCode(thread.programCounter())) {
                unsavedParts(subject, returns, thread.stackPointer()).forEach(part -> suspects.add(part, SUSPICION));
            }
        }
    }

    /** A stale address of the program's code ends the search early, and one of the library's spares more: both are safe. */
    private static List<Range> unsavedParts(Subject subject, ReturnAddresses returns, long stackPointer) {
        List<Range> parts = new ArrayList<>();
        long from = stackPointer;
        for (long slot = stackPointer; slot < stackPointer + MAX_DEPTH; slot += subject.wordSize()) {
            long value = subject.memory().wordOr(slot, 0);
            if (returns.isCode(value)) {
                if (returns.isProgramCode(value) && !returns.includes(value)) {
                    // The library holds a callback, or a signal interrupted the program, whose registers lie here.
                    return List.of();
                }
                parts.add(new Range(from, slot - (long) SAVED_WORDS * subject.wordSize()));
                from = slot + subject.wordSize();
                if (returns.isProgramCode(value)) {
                    return parts;
                }
            }
        }
        return List.of();
    }
}
