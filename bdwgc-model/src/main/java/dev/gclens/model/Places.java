package dev.gclens.model;

import dev.gclens.image.Range;
import dev.gclens.image.manifest.NamedRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Named ranges, found by address or by name. Where two overlap, the one that starts first has the addresses. */
public final class Places {
    private final List<NamedRange> all = new ArrayList<>();
    private final long[] starts;

    public Places(List<NamedRange> places) {
        List<NamedRange> sorted = new ArrayList<>(places);
        sorted.sort(Comparator.comparingLong(place -> place.range().start()));
        long taken = 0;
        for (NamedRange place : sorted) {
            Range rest = place.range().intersection(new Range(taken, Long.MAX_VALUE));
            if (!rest.isEmpty()) {
                all.add(new NamedRange(rest, place.name()));
                taken = rest.end();
            }
        }
        starts = all.stream().mapToLong(place -> place.range().start()).toArray();
    }

    /** In address order. */
    public List<NamedRange> all() {
        return Collections.unmodifiableList(all);
    }

    public Optional<NamedRange> at(long address) {
        int found = Arrays.binarySearch(starts, address);
        int index = found >= 0 ? found : -found - 2;
        return index >= 0 && all.get(index).range().contains(address) ? Optional.of(all.get(index)) : Optional.empty();
    }

    /** The last of that name. */
    Optional<NamedRange> called(String name) {
        return all.reversed().stream()
                .filter(place -> place.name().equals(name))
                .findFirst();
    }
}
