package dev.gclens.image.debug.dwarf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives entries the small numbers by which the parent asks about them. */
final class Handles {
    /** DWARF has one entry for {@code int[2][3]}; its element type {@code int[3]} is dimension 1 of that entry. */
    record Entry(Die die, int dimension) {}

    private static final int MAX_DIMENSIONS = 64;

    private final List<Entry> entries = new ArrayList<>();
    private final Map<Long, Integer> numbers = new HashMap<>();

    /** 0 stands for no entry. */
    int of(@Nullable Die die) {
        return die == null ? 0 : of(die, 0);
    }

    int of(Die die, int dimension) {
        return numbers.computeIfAbsent(die.identity() * MAX_DIMENSIONS + dimension, _ -> {
            entries.add(new Entry(die, dimension));
            return entries.size();
        });
    }

    Entry get(int number) {
        return entries.get(number - 1);
    }

    int count() {
        return entries.size();
    }
}
