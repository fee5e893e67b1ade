package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import java.util.List;

/** The program's way to a hidden word: through the heap as the collector goes, and then on where it does not. */
record Ways(Reach reach, Paths paths) {
    Trail to(Holder holder, Word word) {
        Word referrer = holder.referrer();
        Trail outside = referrer == null
                ? Trail.of(List.of(word))
                : reach.trail(referrer).then(List.of(word));
        Trail inside = paths.to(outside.words().getFirst());
        List<Word> rest = outside.words().subList(1, outside.words().size());
        return outside.omitted() == 0
                ? inside.then(rest)
                : new Trail(inside.then(rest).words(), inside.words().size() - 1, outside.omitted());
    }
}
