package dev.gclens.analyzer.watch;

import dev.gclens.image.trace.Watched;
import dev.gclens.image.trace.WatchedOwner;
import dev.gclens.image.trace.WatchedWord;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** One holder in doubt, with what is still watched of it, and the sample that shows it. */
final class Trial {
    /** Each touch may cost a thousand single steps. */
    private static final int MAX_TOUCHES = 4;

    private static final int MAX_STEPPED_VISITS = 100;

    /** Beyond the visits that it would take to overwrite each word. */
    private static final int SPARE_VISITS = 5000;

    /** {@code free} reads and writes a chunk's first two words itself. */
    private static final int FIRST_FREE_WORD = 2;

    private final HolderInDoubt doubt;
    private final Sample sample;
    private final List<WatchedWord> waiting;
    private final List<Watched> watched = new ArrayList<>();
    private final boolean isBySample;
    private int touches;
    private long visits;

    /** A stack is read from its end, and a queue or a search from its start. The owner leads to any word. */
    Trial(HolderInDoubt doubt, Sample sample, int registers) {
        this.doubt = doubt;
        this.sample = sample;
        this.waiting = new ArrayList<>(doubt.words());
        watched.add(waiting.removeLast());
        if (registers > 1 && !waiting.isEmpty()) {
            watched.add(
                    doubt.owner().isPresent()
                            ? doubt.owner().get()
                            : waiting.remove(waiting.size() > FIRST_FREE_WORD ? FIRST_FREE_WORD : 0));
        }
        isBySample = !waiting.isEmpty();
    }

    /** Whether the holder has more words than were watched from the start. */
    boolean isBySample() {
        return isBySample;
    }

    HolderInDoubt doubt() {
        return doubt;
    }

    Sample sample() {
        return sample;
    }

    List<Watched> watched() {
        return List.copyOf(watched);
    }

    boolean concerns(WatchedWord word) {
        return watched.contains(word)
                || (doubt.owner().filter(watched::contains).isPresent() && waiting.contains(word));
    }

    boolean mayAcquit() {
        return doubt.accusation().isPresent() && touches == 0;
    }

    boolean hasWords() {
        return watched.stream().anyMatch(WatchedWord.class::isInstance);
    }

    /** Whether it has cost more than an answer is worth. The rules' verdict then stands. */
    boolean isSpent() {
        return touches >= MAX_TOUCHES
                || visits > SPARE_VISITS + 2L * doubt.words().size()
                || doubt.owner()
                        .filter(owner -> owner.steppedVisits() > MAX_STEPPED_VISITS)
                        .isPresent();
    }

    void touched() {
        touches++;
    }

    void visited() {
        visits++;
    }

    void giveUpRegister() {
        watched.removeLast();
    }

    /** An error is cleared only once all its words have gone. The middle one takes fewest stops to find that out. */
    void replace(Watched gone, Predicate<WatchedWord> isUnchanged) {
        if (watched.remove(gone) && (mayAcquit() || gone instanceof WatchedOwner)) {
            waiting.removeIf(isUnchanged.negate());
            if (!waiting.isEmpty()) {
                watched.add(waiting.remove(waiting.size() / 2));
            }
        }
    }
}
