package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.watch.WatchedProgram.LiveBytes;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** How much of one process's life has been checked. The tracing and the examining thread both add to it. */
final class Coverage {
    /** More points than this add nothing to a chart. */
    private static final int MAX_POINTS = 4096;

    private final String name;
    private final long inherited;
    private final Map<Moment, Long> checks = new EnumMap<>(Moment.class);
    private final List<LiveBytes> liveBytes = new ArrayList<>();
    private long collectionsPerPoint = 1;
    private long collections;
    private long lastSeen;
    private long checkedCollections;
    private boolean endedInCollection;
    private String blindness = "";
    private @Nullable String failure;
    private boolean failedAtEnd;
    private boolean ranOutOfMemory;

    /** A forked child begins with its parent's count of collections. */
    Coverage(String name, long inherited) {
        this.name = name;
        this.inherited = inherited;
        this.collections = inherited;
    }

    synchronized Coverage forChild() {
        return new Coverage(name, collections);
    }

    synchronized void checked(Moment moment, OptionalLong collectionCount, boolean isAtEndOfMarking) {
        checks.merge(moment, 1L, Long::sum);
        collections = Math.max(collections, collectionCount.orElse(0));
        // Another thread may have just ended its marking, and be killed before it can stop.
        endedInCollection =
                isAtEndOfMarking && (moment == Moment.EXIT || moment == Moment.CRASH) && collections > lastSeen;
    }

    synchronized void sawCollection(long number, boolean wasChecked) {
        collections = Math.max(collections, number);
        lastSeen = number;
        checkedCollections += wasChecked && number > 1 ? 1 : 0;
    }

    /** Of neighbouring points that must become one, the higher stays. */
    synchronized void add(LiveBytes point) {
        if (liveBytes.size() == MAX_POINTS) {
            List<LiveBytes> all = List.copyOf(liveBytes);
            liveBytes.clear();
            collectionsPerPoint *= 2;
            all.forEach(this::append);
        }
        append(point);
    }

    /** The reason why collections could not be seen: a phrase, with its remedy. */
    synchronized void missesCollections(String reason) {
        blindness = reason;
    }

    /** The reason is a phrase without its full stop. */
    synchronized void failed(Moment moment, String reason) {
        failure = reason;
        failedAtEnd = moment == Moment.EXIT || moment == Moment.CRASH;
    }

    synchronized void ranOutOfMemory() {
        ranOutOfMemory = true;
    }

    /** Between collections, a sample that fails is only one sample less. But a process's end must have been seen. */
    synchronized List<Limit> limits(boolean countsCollections) {
        List<Limit> limits = new ArrayList<>();
        if (ranOutOfMemory) {
            limits.add(new Limit(
                    "gclens ran out of memory while it checked " + name
                            + ": give the machine more, or the test a smaller heap.",
                    true));
        }
        if (failure != null) {
            limits.add(new Limit("A check of " + name + " failed: " + failure + ".", failedAtEnd || checks.isEmpty()));
        }
        if (!checks.isEmpty() && (!countsCollections || uncheckedCollections() > 0)) {
            String some =
                    countsCollections ? Quantities.count(uncheckedCollections(), "collection") : "The collections";
            limits.add(new Limit(
                    some + " of " + name + " went unchecked"
                            + (blindness.isEmpty() ? "." : ", because " + blindness + "."),
                    true));
        }
        return limits;
    }

    synchronized long fullChecks() {
        return checks.values().stream().mapToLong(Long::longValue).sum();
    }

    synchronized long collections() {
        return collections - inherited;
    }

    synchronized Map<Moment, Long> checks() {
        Map<Moment, Long> all = new EnumMap<>(checks);
        all.put(Moment.COLLECTION, collections() - uncheckedCollections());
        all.values().removeIf(count -> count == 0);
        return all;
    }

    synchronized List<LiveBytes> liveBytes() {
        return List.copyOf(liveBytes);
    }

    /** The first of all is part of the collector's start, and finds an empty heap. */
    private long uncheckedCollections() {
        return Math.max(0, collections - Math.max(1, inherited) - checkedCollections - (endedInCollection ? 1 : 0));
    }

    private void append(LiveBytes point) {
        if (liveBytes.isEmpty()
                || liveBytes.getLast().collection() / collectionsPerPoint != point.collection() / collectionsPerPoint) {
            liveBytes.add(point);
        } else if (point.bytes() >= liveBytes.getLast().bytes()) {
            liveBytes.set(liveBytes.size() - 1, point);
        }
    }
}
