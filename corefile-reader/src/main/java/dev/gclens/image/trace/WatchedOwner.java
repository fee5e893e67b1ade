package dev.gclens.image.trace;

import dev.gclens.image.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The pointer to a container that has more words than there are debug registers. The program loads it on its way to any
 * of them, so a few single steps from there show which.
 */
public final class WatchedOwner implements Watched {
    /** Code that has so often loaded the pointer, and then nothing from the container, only appends or passes it on. */
    private static final int IDLE_VISITS = 4;

    private final long address;
    private final Range container;
    private final Map<Long, WatchedWord> words = new HashMap<>();
    private final Map<Site, Integer> idleVisits = new HashMap<>();
    private int steppedVisits;

    /** The depth of the stack tells the callers of a shared accessor apart. */
    record Site(long code, long stackPointer) {}

    public WatchedOwner(long address, Range container, List<WatchedWord> held) {
        this.address = address;
        this.container = container;
        held.forEach(word -> words.put(word.address(), word));
    }

    @Override
    public long address() {
        return address;
    }

    public Range container() {
        return container;
    }

    public int steppedVisits() {
        return steppedVisits;
    }

    /** Counts a visit, and says whether it is worth single steps. */
    boolean visit(Site site) {
        boolean mayRead = idleVisits.merge(site, 1, Integer::sum) <= IDLE_VISITS;
        steppedVisits += mayRead ? 1 : 0;
        return mayRead;
    }

    /** Takes note of a load, and gives the word in doubt that it reads. */
    Optional<WatchedWord> load(Site site, long slot) {
        if (container.contains(slot)) {
            idleVisits.remove(site);
        }
        return Optional.ofNullable(words.get(slot));
    }
}
