package dev.gclens.analyzer.subject;

import dev.gclens.image.FatalSignal;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.thread.SignalFrame;
import dev.gclens.image.thread.SignalFrames;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * What the thread that crashed had in hand. If the program's own handler took the fault and then aborted, this is of the fault.
 *
 * @param words its registers, and the top of the program's frames
 */
public record CrashSite(FatalSignal signal, ThreadState thread, List<Word> words) {
    private static final int FRAME_BYTES = 256;

    /** The C library's frames take less than this, even when it prints a message. */
    public static final int LIBRARY_BYTES = 4 << 10;

    static Optional<CrashSite> of(Subject subject) {
        FatalSignal signal = subject.image().fatalSignal();
        return subject.image().threads().stream()
                .filter(thread -> signal != null && thread.id() == signal.threadId())
                .findFirst()
                .map(thread -> SignalFrames.of(subject.image(), thread).stream()
                        .map(SignalFrame::interrupted)
                        .findFirst()
                        .orElse(thread))
                .map(thread -> new CrashSite(Objects.requireNonNull(signal), thread, wordsOf(subject, thread)));
    }

    /** Whether the processor stopped it, and not a check of the program's or a library's own. */
    public boolean isFault() {
        return !thread.inSystemCall()
                && !signal.name().equals("SIGILL")
                && !signal.name().equals("SIGTRAP");
    }

    private static List<Word> wordsOf(Subject subject, ThreadState thread) {
        List<Word> words = new ArrayList<>();
        thread.registers().stream()
                .filter(register -> register.role() != Register.Role.VECTOR)
                .forEach(register -> words.add(Word.in(thread, register)));
        ReturnAddresses returns = subject.calls().returnAddresses();
        long top = thread.stackPointer();
        if (returns.isCode(thread.programCounter()) && !returns.isProgramCode(thread.programCounter())) {
            top = LongStream.iterate(
                            top,
                            slot -> slot < thread.stackPointer() + LIBRARY_BYTES,
                            slot -> slot + subject.wordSize())
                    .filter(slot -> returns.isProgramCode(subject.memory().wordOr(slot, 0))
                            && returns.includes(subject.memory().word(slot)))
                    .findFirst()
                    .orElse(top);
        }
        long redZone =
                top == thread.stackPointer() ? subject.image().architecture().redZone() : 0;
        subject.memory()
                .forEachWord(
                        new Range(top - redZone, top + FRAME_BYTES), (slot, value) -> words.add(Word.at(slot, value)));
        return words;
    }
}
