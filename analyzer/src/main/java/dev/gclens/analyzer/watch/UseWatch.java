package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.evidence.Pattern;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.image.CallStack;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.Watched;
import dev.gclens.image.trace.WatchedOwner;
import dev.gclens.image.trace.WatchedWord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Watches what one process does with the words that its collections have left in {@link HolderInDoubt}. */
final class UseWatch {
    /** The debug registers that the collector's counters leave. */
    static final int REGISTERS = 2;

    private final Tracee process;
    private final History history;
    private final SampleQueue queue;
    private final Watch.Listener listener;
    private final List<Trial> trials = new ArrayList<>();
    private final List<Long> overwritten = new ArrayList<>();
    private int touchesLeft = 64;

    UseWatch(Tracee process, History history, SampleQueue queue, Watch.Listener listener) {
        this.process = process;
        this.history = history;
        this.queue = queue;
        this.listener = listener;
    }

    List<Watched> watched() {
        return trials.stream().flatMap(trial -> trial.watched().stream()).toList();
    }

    /** Whether a holder that is not accused would be watched. */
    boolean isReady() {
        return process.canWatch() && process.wordSize() == Long.BYTES && touchesLeft > 0;
    }

    /** Takes over the sample's copy. The doubts come best first. */
    void begin(List<HolderInDoubt> doubts, Sample sample) {
        lookForChanges();
        doubts.stream()
                .filter(doubt -> !process.canWatch()
                        && doubt.accusation().isEmpty()
                        && doubt.words().size() >= Pattern.CONTAINER)
                .findFirst()
                .ifPresent(doubt -> history.leaveOpen(doubt.name()));
        List<HolderInDoubt> fresh = doubts.stream()
                .filter(doubt ->
                        isReady() || (process.canWatch() && doubt.accusation().isPresent()))
                .filter(doubt -> trials.stream().noneMatch(trial -> trial.mayAcquit() && isSame(trial.doubt(), doubt)))
                .toList();
        for (int index = 0; index < Math.min(REGISTERS, fresh.size()); index++) {
            HolderInDoubt doubt = fresh.get(index);
            boolean hasEqual = index + 1 < fresh.size()
                    && fresh.get(index + 1).accusation().isPresent()
                            == doubt.accusation().isPresent()
                    && fresh.get(index + 1).isLongShot() == doubt.isLongShot();
            int count =
                    makeRoom(hasEqual ? 1 : Math.min(REGISTERS, doubt.words().size()), doubt, sample);
            if (count > 0) {
                trials.add(new Trial(doubt, sample, count));
            }
        }
        closeIfUnused(sample);
    }

    void used(WatchedWord word, WatchedWord.Use use, CallStack.Copied stack) {
        for (Trial trial : List.copyOf(trials)) {
            if (trial.concerns(word)) {
                switch (use) {
                    case OVERWRITTEN -> dismiss(trial, word);
                    case TOUCHED -> touched(trial);
                    case FOLLOWED -> convict(trial, word, stack);
                }
            }
        }
    }

    void visited(WatchedOwner owner) {
        lookForChanges();
        for (Trial trial : List.copyOf(trials)) {
            if (trial.watched().contains(owner)) {
                trial.visited();
                if (!owner.container().contains(process.word(owner.address()))) {
                    trial.replace(owner, this::isUnchanged);
                }
                endIfSpent(trial);
            }
        }
    }

    /** No watchpoint fires when memory is unmapped, when the kernel writes to it, or during single steps. */
    private void lookForChanges() {
        for (Watched watched : watched()) {
            if (watched instanceof WatchedWord word && !isUnchanged(word)) {
                List.copyOf(trials).stream()
                        .filter(trial -> trial.concerns(word))
                        .forEach(trial -> dismiss(trial, word));
            }
        }
    }

    private boolean isUnchanged(WatchedWord word) {
        return process.word(word.address()) == word.value();
    }

    /** The watched words that have been overwritten since this was last asked. */
    List<Long> takeOverwritten() {
        lookForChanges();
        List<Long> words = List.copyOf(overwritten);
        overwritten.clear();
        return words;
    }

    /** The process has come to an end of its own. */
    void conclude() {
        lookForChanges();
        trials.stream().filter(trial -> trial.doubt().wasDropped()).forEach(this::acquit);
        close();
    }

    void close() {
        List.copyOf(trials).forEach(this::end);
    }

    /**
     * Frees up to so many registers, and says how many are free. Long shots give way first, and then the oldest. A
     * trial that may still acquit keeps its registers, and a long shot leaves one to each of its betters.
     */
    private int makeRoom(int wanted, HolderInDoubt doubt, Sample sample) {
        List<Trial> yielding = trials.stream()
                .filter(trial -> !trial.mayAcquit() && !trial.sample().equals(sample))
                .sorted(Comparator.comparing(trial -> !trial.doubt().isLongShot()))
                .toList();
        for (Trial trial : yielding) {
            while (REGISTERS - watched().size() < wanted
                    && trial.hasWords()
                    && (!doubt.isLongShot()
                            || trial.doubt().isLongShot()
                            || trial.watched().size() > 1)) {
                trial.giveUpRegister();
            }
            if (!trial.hasWords()) {
                end(trial);
            }
        }
        return Math.min(wanted, REGISTERS - watched().size());
    }

    private static boolean isSame(HolderInDoubt one, HolderInDoubt other) {
        return one.accusation().isPresent()
                && other.accusation().isPresent()
                && KnownMistakes.shareWords(
                        one.accusation().get(), other.accusation().get());
    }

    private void dismiss(Trial trial, WatchedWord word) {
        overwritten.add(word.address());
        trial.replace(word, this::isUnchanged);
        if (!trial.hasWords()) {
            acquit(trial);
            end(trial);
        }
    }

    private void touched(Trial trial) {
        touchesLeft--;
        trial.touched();
        endIfSpent(trial);
    }

    private void endIfSpent(Trial trial) {
        if (trial.isSpent()) {
            end(trial);
        }
    }

    private void acquit(Trial trial) {
        if (trial.mayAcquit() && process.canWatch()) {
            Finding accusation = trial.doubt().accusation().orElseThrow();
            history.acquit(accusation, lastCollection(), trial.doubt().words().size(), trial.isBySample());
            queue.then(() -> listener.withdrawn(finding -> History.isClearedWith(accusation, finding)));
        }
    }

    private long lastCollection() {
        return process.word(history.knowledge().counters().collections().orElse(0));
    }

    private void convict(Trial trial, WatchedWord word, CallStack.Copied stack) {
        trials.remove(trial);
        queue.await(trial.sample().following(word.address(), stack), history);
        closeIfUnused(trial.sample());
    }

    private void end(Trial trial) {
        trials.remove(trial);
        closeIfUnused(trial.sample());
    }

    private void closeIfUnused(Sample sample) {
        if (trials.stream().noneMatch(trial -> trial.sample().equals(sample))) {
            sample.copy().close();
        }
    }
}
