package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Pattern;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.ReturnAddresses;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.thread.SavedContext;
import dev.gclens.image.thread.SavedContexts;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Recognises the stacks and the saved registers of suspended coroutines, among chunks and mappings. */
final class ForeignStacks {
    /** A switch leaves a return address at the saved stack pointer, or beyond the few registers that it pushes. */
    private static final int SWITCH_FRAME = 256;

    private static final int PAGE = 4096;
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
        Holder stack = asStack(holder, memory);
        // Records may keep return addresses too, as an error's trace does.
        return stack.cause() == Cause.FOREIGN_STACK
                        && subject.types()
                                .isRecordOrArena(holder.words().getFirst().address())
                ? holder
                : stack;
    }

    private Holder asStack(Holder holder, Range memory) {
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
        if (memory.length() >= Reach.LARGE_CHUNK
                && hasReturnAddress(around)
                && !isFilledFromBelow(holder.words(), memory)) {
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

    /** An arena's records lie evenly, and end anywhere. A stack's frames go up to its top, which is the end of a page. */
    private boolean isFilledFromBelow(List<Word> words, Range memory) {
        long end = Addresses.alignUp(words.getLast().address() + SWITCH_FRAME, PAGE);
        return words.size() >= Pattern.CONTAINER
                && IntStream.range(1, words.size())
                                .mapToLong(i -> words.get(i).address()
                                        - words.get(i - 1).address())
                                .distinct()
                                .count()
                        == 1
                && end <= memory.end()
                && isZero(new Range(words.getLast().address() + SWITCH_FRAME, end + SWITCH_FRAME).intersection(memory))
                && end - words.getLast().address() > 2 * SWITCH_FRAME;
    }

    /** A function that follows a call which never returns looks like a return address. No coroutine waits there. */
    private boolean hasReturnAddress(Range range) {
        return subject.memory()
                .anyWord(
                        range,
                        value -> returns.includes(value)
                                && subject.symbols()
                                        .functionAt(value)
                                        .filter(code -> code.start() == value)
                                        .isEmpty());
    }

    private boolean isZero(Range range) {
        return !subject.memory().anyWord(range, _ -> true);
    }
}
