package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Container;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.TypeMap;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Looks up the target and the type of each of a holder's words. */
record HeldWords(Targets targets, TypeMap types, int wordSize) {
    /** After this many alike words of one variable or buffer, the rest of it is taken to be the same. */
    private static final int PATIENCE = 2048;

    List<HeldWord> of(Holder holder) {
        List<Word> words = holder.words();
        boolean wereReused = holder.cause() != Cause.INTERIOR_OFFSET && straddleCells(words);
        List<HeldWord> held = new ArrayList<>(words.size());
        TypedWord typed = null;
        int streak = 0;
        for (Word word : words) {
            Target target = targets.of(word.value());
            boolean exact = targets.isExact(word.value());
            boolean isSound = target == Target.KEPT && exact;
            if (!isSound
                    && (streak < PATIENCE || (typed != null && !extentOf(typed).contains(word.address())))) {
                TypedWord next = word.typedBy(types).orElse(null);
                streak = areAlike(typed, next) ? streak + 1 : 0;
                typed = next;
            }
            boolean misfits = !exact && target != Target.FREE && (wereReused || isTooSmall(word, typed));
            held.add(new HeldWord(word, target, exact, misfits, isSound ? null : typed));
        }
        return held;
    }

    private static boolean areAlike(@Nullable TypedWord one, @Nullable TypedWord other) {
        return one == null
                ? other == null
                : other != null && one.role() == other.role() && one.released() == other.released();
    }

    private static Range extentOf(TypedWord typed) {
        Container container = typed.container();
        return container != null && typed.role() == Role.POINTER ? container.live() : typed.object();
    }

    private boolean isTooSmall(Word word, @Nullable TypedWord typed) {
        Container container = typed == null ? null : typed.container();
        return typed != null
                && container != null
                && container.live().contains(word.address())
                && typed.targetSize() > targets.size(word.value()) - targets.offset(word.value());
    }

    /** Objects made one after another lie a cell apart. If the cells there are now of another size, they were reused. */
    private boolean straddleCells(List<Word> words) {
        int count = 0;
        for (int i = 1; i < words.size() && words.size() > Pattern.CONTAINER; i++) {
            long one = words.get(i - 1).value();
            long other = words.get(i).value();
            long size = targets.size(one);
            boolean straddles = (one | other) % (2L * wordSize) == 0
                    && Math.abs(one - other) < size
                    && size <= targets.collector().heap().largestSmall()
                    && targets.cell(one) != targets.cell(other)
                    && targets.offset(Math.max(one, other)) > 0;
            count += straddles ? 1 : 0;
        }
        return count >= Pattern.CONTAINER && count * 10L >= words.size();
    }
}
