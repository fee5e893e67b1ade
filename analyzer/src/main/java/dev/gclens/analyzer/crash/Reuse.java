package dev.gclens.analyzer.crash;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.CrashSite;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A cell that the crashing code took for one type, though it is another object by now. It was freed early, and its next owner
 * has made it reachable again.
 *
 * @param stale a pointer to it by the old type: an unscanned one, if any is left
 * @param fresh a scanned pointer to it by the new type
 */
record Reuse(Word stale, TypedWord was, Word fresh, TypedWord is) {
    /** A field's offset from a bad pointer is less than this. */
    private static final long NEAR = 4096;

    /** Casts give a cell two types as well, so the bad address must also have come from it. */
    static Optional<Reuse> behind(CrashSite crash, Subject subject) {
        return crash.words().stream()
                .map(Word::value)
                .distinct()
                .filter(value -> crash.isFault()
                        && subject.hasTypes()
                        && subject.heap().cellStartingAt(value) >= 0
                        && holdsFault(value, crash, subject))
                .flatMap(object -> of(object, crash, subject).stream())
                .findFirst();
    }

    boolean hasHolder(Subject subject) {
        return isUnscanned(stale, subject);
    }

    private static boolean holdsFault(long object, CrashSite crash, Subject subject) {
        Set<Long> inHand =
                crash.thread().registers().stream().map(Register::value).collect(Collectors.toSet());
        OptionalLong fault = crash.signal().faultAddress();
        return subject.memory()
                .anyWord(
                        subject.heap().range(subject.heap().cellAt(object)),
                        value -> inHand.contains(value)
                                && !subject.image().isCode(value)
                                && (fault.isPresent()
                                        ? fault.getAsLong() - value >= 0 && fault.getAsLong() - value < NEAR
                                        : subject.memory().mappingAt(value) == null));
    }

    private static Optional<Reuse> of(long object, CrashSite crash, Subject subject) {
        List<Word> inHand =
                crash.words().stream().filter(word -> word.value() == object).toList();
        List<Word> unscanned = new ArrayList<>();
        List<Word> scanned = new ArrayList<>();
        for (Area area : subject.map().areas()) {
            if (area.use() != Area.Use.COLLECTOR && area.use() != Area.Use.STACK) {
                subject.memory()
                        .forEachWordIn(
                                area.range(),
                                Range.ofLength(object, 1),
                                (slot, value) -> (isUnscanned(Word.at(slot, value), subject) ? unscanned : scanned)
                                        .add(Word.at(slot, value)));
            }
        }
        for (Word stale : Stream.concat(unscanned.stream(), inHand.stream()).toList()) {
            for (Word fresh : scanned) {
                Optional<Reuse> reuse = pointerAt(stale, subject)
                        .flatMap(was -> pointerAt(fresh, subject)
                                .filter(is -> !is.targetType().equals(was.targetType()))
                                .map(is -> new Reuse(stale, was, fresh, is)));
                if (reuse.isPresent()) {
                    return reuse;
                }
            }
        }
        return Optional.empty();
    }

    private static Optional<TypedWord> pointerAt(Word word, Subject subject) {
        return word.typedBy(subject.types())
                .filter(typed -> typed.role() == Role.POINTER && typed.targetSize() > 1 && !typed.released());
    }

    private static boolean isUnscanned(Word word, Subject subject) {
        int cell = subject.heap().cellAt(word.address());
        return word.register() == null
                && (cell < 0
                        ? !subject.isScanned(word.address()) && !subject.map().is(word.address(), Area.Use.STACK)
                        : subject.heap().scanLength(cell) == 0);
    }
}
