package dev.gclens.analyzer.subject;

import java.util.ArrayList;
import java.util.List;

/**
 * A way from a variable, a frame or a register to an object: each word points to what holds the next.
 *
 * @param words never empty; a long trail has only its ends
 * @param gapAfter the position in {@code words} after which {@code omitted} words are left out
 */
public record Trail(List<Word> words, int gapAfter, long omitted) {
    public static Trail of(List<Word> words) {
        return new Trail(words, 0, 0);
    }

    public Word last() {
        return words.getLast();
    }

    public Trail then(List<Word> more) {
        List<Word> all = new ArrayList<>(words);
        all.addAll(more);
        return new Trail(all, gapAfter, omitted);
    }
}
