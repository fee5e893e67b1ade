package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.ReturnAddresses;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.thread.SavedContext;
import dev.gclens.image.thread.SavedContexts;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Recognises the stacks and the saved registers of suspended coroutines, among chunks and mappings. */
final class ForeignStacks {
    /** A switch leaves a return address at the saved stack pointer, or beyond the few registers that it pushes. */
    private static final int SWITCH_FRAME = 256;

    private static final int MIN_CONTEXT = 300;
    private static final int MAX_CONTEXT_HOLDER = 1 << 20;

    /** Live frames have no stretch of zeros this long, as a rule; the unused part of a stack does. */
    private static final int UNUSED = 16 << 10;

    private final Subject subject;
    private final Reach reach;
    private final ReturnAddresses returns;

    ForeignStacks(Subject subject, Reach reach) {
        this.subject = subject;
        this.reach = reach;
        this.returns = subject.calls().returnAddresses();
    }

    /** Whether a thread has a frame that is neither the C library's nor the collector's. */
    boolean runsProgram(ThreadState thread, Range frames) {
        return isProgram(thread.programCounter())
                || subject.image().modules().isEmpty()
                || subject.memory().anyWord(frames, value -> isProgram(value) && returns.includes(value));
    }

    private boolean isProgram(long code) {
        return returns.isProgramCode(code) && !subject.calls().isCollectors(code);
    }

    /** The holder as a foreign stack, without its dead part, or as it was if it is none. It lies in {@code memory}. */
    Holder recognise(Holder holder, Range memory) {
        if (holder.words().isEmpty() || memory.length() < MIN_CONTEXT) {
            return holder;
        }
        Range words = new Range(
                holder.words().getFirst().address(), holder.words().getLast().address() + subject.wordSize());
        Map.Entry<Long, Reach.Entry> top =
                memory.length() < Reach.LARGE_CHUNK ? null : savedStackPointer(memory, words);
        if (top != null) {
            List<Word> live = holder.words().stream()
                    .filter(word -> word.address() >= top.getKey())
                    .toList();
            return new Holder(
                    Cause.FOREIGN_STACK,
                    Holder.Fill.FRAMES,
                    holder.range(),
                    live,
                    top.getValue().word());
        }
        Range around = memory.intersection(new Range(words.start() - SWITCH_FRAME, words.end() + 1024));
        List<SavedContext> contexts =
                around.length() <= MAX_CONTEXT_HOLDER ? SavedContexts.in(subject.image(), around) : List.of();
        if (!contexts.isEmpty()) {
            return withContexts(holder, contexts);
        }
        if (memory.length() >= Reach.LARGE_CHUNK && hasReturnAddress(around)) {
            // Frames that no saved stack pointer leads to belong to a coroutine that has ended.
            return new Holder(
                    Cause.FOREIGN_STACK, Holder.Fill.LEFTOVER, holder.range(), holder.words(), holder.referrer());
        }
        return holder;
    }

    /** Apart from its registers, a context keeps whatever its memory held before. */
    private static Holder withContexts(Holder holder, List<SavedContext> contexts) {
        RangeSet registers = new RangeSet(contexts.stream()
                .flatMap(context -> context.registers().stream())
                .toList());
        List<Word> saved = holder.words().stream()
                .filter(word -> registers.contains(word.address()))
                .toList();
        if (!saved.isEmpty()) {
            return new Holder(Cause.FOREIGN_STACK, Holder.Fill.FRAMES, holder.range(), saved, holder.referrer());
        }
        RangeSet whole = new RangeSet(contexts.stream().map(SavedContext::range).toList());
        List<Word> beside = holder.words().stream()
                .filter(word -> !whole.contains(word.address()))
                .toList();
        return new Holder(holder.cause(), holder.fill(), holder.range(), beside, holder.referrer());
    }

    /** The lowest pointer that leads to a return address, with no unused stack between it and the words. */
    private Map.@Nullable Entry<Long, Reach.Entry> savedStackPointer(Range memory, Range words) {
        long from = words.start();
        while (from > memory.start()
                && words.start() - from < MAX_CONTEXT_HOLDER
                && !isZero(new Range(Math.max(memory.start(), from - UNUSED), from))) {
            from -= UNUSED;
        }
        for (Map.Entry<Long, Reach.Entry> entry : reach.entriesIn(
                        new Range(Math.max(from, memory.start() + 1), words.end()))
                .entrySet()) {
            if (hasReturnAddress(new Range(entry.getKey() - subject.wordSize(), entry.getKey() + SWITCH_FRAME))) {
                return entry;
            }
        }
        return null;
    }

    private boolean hasReturnAddress(Range range) {
        return subject.memory().anyWord(range, returns::includes);
    }

    private boolean isZero(Range range) {
        return !subject.memory().anyWord(range, _ -> true);
    }
}
