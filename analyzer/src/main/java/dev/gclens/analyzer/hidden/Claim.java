package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.TypedWord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A holder, with those of its words that may be in use.
 *
 * @param typed what types say of the first of them, if anything
 * @param lost how many point to objects that the next collection frees
 * @param stale how many point to free memory, or to what cannot be the object that was stored
 */
record Claim(
        Holder holder,
        List<Word> words,
        Evidence evidence,
        @Nullable TypedWord typed,
        int lost,
        int stale) {
    /** Types prove only the first element of a C array, but the records that the others lead to are of its type too. */
    boolean isLikeProven(Claim other) {
        return other.evidence.strength() == Evidence.Strength.PROVEN
                && typed != null
                && stale == 0
                && holder.range().length() == other.holder.range().length()
                && firstOffset() == other.firstOffset();
    }

    private long firstOffset() {
        return words.getFirst().address() - holder.range().start();
    }

    /** One word that points to free memory is as often a pointer that the program is done with. */
    boolean isDangling() {
        boolean isContainer = words.size() >= Structure.CONTAINER
                && (holder.fill() != Holder.Fill.FRAMES || 2 * stale > words.size());
        return stale > 0 && evidence.isFirm() && (isContainer || evidence.strength() == Evidence.Strength.PROVEN);
    }
}
