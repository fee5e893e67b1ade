package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.result.Finding;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.Set;

/** What the checks of one process have taught about it, for the tracer and for the later checks. */
final class Knowledge {
    /** A check or two may come between the dropping of some objects and the collection that frees them. */
    private static final int REMEMBERED_MOMENTS = 4;

    private final Deque<KeptWords> kept = new ArrayDeque<>();
    private volatile Counters counters = Counters.UNKNOWN;
    private volatile Optional<ScreenLayout> layout = Optional.empty();
    private Optional<Cleaning> cleaning = Optional.empty();
    private boolean mayHaveTypes = true;
    private boolean hadCandidates;
    private int wishesLeft = 3;
    private boolean wishesForSites;
    private long finalizedAt;
    private Set<Long> finalized = Set.of();

    synchronized void inherit(Knowledge parent) {
        counters = parent.counters;
        layout = parent.layout;
    }

    Counters counters() {
        return counters;
    }

    Optional<ScreenLayout> layout() {
        return layout;
    }

    synchronized void learn(Counters found) {
        counters = found.or(counters);
    }

    void learn(ScreenLayout found) {
        layout = Optional.of(found);
    }

    synchronized void plan(Cleaning planned) {
        cleaning = Optional.of(planned);
    }

    synchronized Optional<Cleaning> takeCleaning() {
        Optional<Cleaning> planned = cleaning;
        cleaning = Optional.empty();
        return planned;
    }

    synchronized void learnOfTypes(boolean hasTypes, boolean hasCandidates) {
        mayHaveTypes = hasTypes;
        hadCandidates |= hasCandidates;
    }

    synchronized boolean mayHaveTypes() {
        return mayHaveTypes;
    }

    /** Once a check has had something for types to decide, the later ones most likely have too. */
    synchronized boolean needsTypes() {
        return hadCandidates;
    }

    /** A finding lacks a site, and the program may well allocate there again. */
    synchronized void wishForSites() {
        wishesForSites = wishesLeft > 0;
    }

    synchronized boolean takeWishForSites() {
        boolean wishes = wishesForSites;
        wishesLeft -= wishes ? 1 : 0;
        wishesForSites = false;
        return wishes;
    }

    /** For the screen of a collection, and for its check, which may end after the next screen. */
    synchronized void rememberFinalized(long collection, Set<Long> objects) {
        if (collection >= finalizedAt) {
            finalizedAt = collection;
            finalized = objects;
        }
    }

    /** Whether the latest collection has had the finalizer of one of a finding's objects run. */
    synchronized boolean wasFinalized(Finding finding, long collections) {
        return collections == finalizedAt
                && finding.holder().words().values().stream().anyMatch(finalized::contains);
    }

    synchronized boolean awaitsFinalizer(long object) {
        return finalized.contains(object);
    }

    synchronized void remember(KeptWords words) {
        kept.add(words);
        if (kept.size() > REMEMBERED_MOMENTS) {
            kept.remove();
        }
    }

    synchronized boolean wasKept(HeldWord word) {
        return kept.stream().anyMatch(words -> words.includes(word));
    }
}
