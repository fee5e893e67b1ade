package dev.gclens.analyzer.watch;

import dev.gclens.image.RangeSet;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.WatchedWord;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Screens each collection of one process, and gives the full check to those with a new suspect. */
final class CollectionWatch {
    private final Tracee process;
    private final ProcessWatch.Shared shared;
    private final History history;
    private final Sampler sampler;
    private final UseWatch uses;
    private final OutsideMemory outside = new OutsideMemory();
    private WordList judged = new WordList();
    private JudgedHolders holders = new JudgedHolders(List.of(), Set.of(), RangeSet.EMPTY);
    private long mostLiveBytes;

    /** An object that awaits its finalizer counts as kept, so a word that points to one is judged at the next collection. */
    private boolean hasPutOff;

    CollectionWatch(Tracee process, ProcessWatch.Shared shared, History history, Sampler sampler, UseWatch uses) {
        this.process = process;
        this.shared = shared;
        this.history = history;
        this.sampler = sampler;
        this.uses = uses;
    }

    void inherit(CollectionWatch parent) {
        judged = parent.judged;
    }

    /** The process has stopped as marking ended. */
    void collected(long number) {
        ScreenLayout layout = history.knowledge().layout().orElse(null);
        boolean wasChecked = false;
        try {
            wasChecked = layout == null ? sampler.insist(Moment.COLLECTION) : screen(number, layout);
        } catch (IOException failure) {
            history.coverage().failed(Moment.COLLECTION, String.valueOf(failure.getMessage()));
        } catch (OutOfMemoryError full) {
            history.coverage().ranOutOfMemory();
        }
        history.coverage().sawCollection(number, wasChecked);
    }

    private boolean screen(long number, ScreenLayout layout) throws IOException {
        Screen.Result found = Screen.look(process, shared.memory(), outside, layout);
        history.coverage().add(new WatchedProgram.LiveBytes(number, found.liveBytes()));
        history.knowledge().rememberFinalized(number, found.finalized());
        WordList news = news(found);
        boolean wasChecked = true;
        boolean isDue = hasPutOff;
        hasPutOff = false;
        if (isDue || !holders.cover(news)) {
            wasChecked = sampler.takeAtCollection().filter(this::judge).isPresent();
            holders.count(wasChecked ? found.suspects() : new WordList(), found.heap());
            hasPutOff = IntStream.range(0, news.size())
                    .anyMatch(index -> history.knowledge().awaitsFinalizer(news.value(index)));
        } else {
            watchAgain(holders.inDoubt(news, found.heap())
                    .limit(UseWatch.REGISTERS)
                    .toList());
            if (shared.settings().everyCollection() || mayBreakBudget(found.liveBytes())) {
                wasChecked = sampler.insist(Moment.COLLECTION);
            } else if (number > 1) {
                sampler.offer(Moment.COLLECTION);
            }
        }
        // The cell that an old word points to may be in use at one collection and free at the next.
        judged = wasChecked ? found.suspects().after(judged, shared.memory()) : judged;
        mostLiveBytes = Math.max(mostLiveBytes, found.liveBytes());
        history.knowledge().remember(found.kept());
        return wasChecked;
    }

    private WordList news(Screen.Result found) {
        List<Long> overwritten = uses.takeOverwritten();
        // The next test may well have a holder at the same address, with the same addresses in it.
        judged = overwritten.isEmpty() ? judged : new WordList();
        overwritten.forEach(holders::forgetError);
        holders.forgetTheGone(shared.memory(), found.heap());
        return found.suspects().without(judged);
    }

    /** The copy is examined only if one of the words is followed. */
    private void watchAgain(List<WatchedWord> words) {
        if (!words.isEmpty() && uses.isReady()) {
            sampler.takeAtCollection()
                    .ifPresent(sample -> uses.begin(
                            List.of(new HolderInDoubt("", words, Optional.empty(), Optional.empty(), false, true)),
                            sample));
        }
    }

    /** The program waits, since a word in doubt must be watched from this moment on. */
    private boolean judge(Sample sample) {
        Optional<Examiner.Outcome> outcome = shared.queue().await(sample, history);
        holders = outcome.map(found -> found.judged().after(holders)).orElse(holders);
        uses.begin(outcome.map(Examiner.Outcome::doubts).orElse(List.of()), sample);
        return outcome.isPresent();
    }

    private boolean mayBreakBudget(long liveBytes) {
        long budget = shared.settings().maxLiveBytes().orElse(Long.MAX_VALUE);
        long known = history.mostLiveBytes();
        // Once it is broken, only a clearly higher peak is worth another check.
        return liveBytes > Math.max(budget, mostLiveBytes) && (known <= budget || liveBytes > known + known / 4);
    }
}
