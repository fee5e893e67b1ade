package dev.gclens.analyzer.subject;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.types.Access;
import dev.gclens.analyzer.types.Container;
import dev.gclens.analyzer.types.Origin;
import dev.gclens.analyzer.types.StackSlot;
import dev.gclens.analyzer.types.TypedWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;

/** Writes a {@link Trail} as the steps of a report's path. */
public final class Steps {
    /** A run of alike steps is folded from this length on. */
    private static final int FOLD_FROM = 3;

    private static final int MAX_STEPS = 24;
    private static final String STOPPED = "stopped here";

    private final Subject subject;
    private final List<Step> steps = new ArrayList<>();

    private Steps(Subject subject) {
        this.subject = subject;
    }

    /** The origin, perhaps a variable, and then a step for each word or each run of alike words. The last is the last word's. */
    public static List<Step> of(Subject subject, Trail trail) {
        return of(subject, trail, (_, _) -> true);
    }

    /** Takes the way that types know to a word only if {@code serves} accepts it, given the word's place in the trail. */
    public static List<Step> of(Subject subject, Trail trail, BiPredicate<TypedWord, Integer> serves) {
        Steps writer = new Steps(subject);
        List<Word> words = trail.words();
        if (trail.omitted() == 0 && words.getFirst().register() == null) {
            subject.types().follow(words.stream().mapToLong(Word::address).toArray());
        }
        // Types may know a better way than the trail's, which can begin at a stale copy of a variable.
        int from = words.size();
        Optional<TypedWord> typed = Optional.empty();
        while (from > 0 && typed.isEmpty()) {
            int position = --from;
            // Where the types give out in the middle of a run, all of it is written from the trail.
            if (position + 1 == words.size() || !writer.isAlike(words.get(position), words.get(position + 1))) {
                typed = words.get(position).typedBy(subject.types()).filter(word -> serves.test(word, position));
            }
        }
        if (typed.isPresent()) {
            writer.addTyped(typed.get());
            if (trail.omitted() > 0 && trail.gapAfter() == from) {
                writer.addGap(trail);
            }
        } else {
            boolean hasLine = words.getFirst()
                    .slotBy(subject.types())
                    .map(StackSlot::location)
                    .isPresent();
            writer.steps.add(Step.sound(0, subject.names().origin(words.getFirst()), hasLine ? STOPPED : ""));
        }
        writer.addUntyped(trail, typed.isPresent() ? from + 1 : 0);
        return writer.shortened();
    }

    /** Marks a step as the one at fault. */
    public static void blame(List<Step> steps, int position, Step.Link link, String remark) {
        steps.set(position, steps.get(position).blamed(link, remark));
    }

    private void addTyped(TypedWord word) {
        Origin origin = word.origin();
        String where =
                switch (origin.kind()) {
                    case LOCAL -> subject.names().frame(origin.threadId(), origin.function(), origin.location());
                    case THREAD_LOCAL ->
                        "thread-local storage of " + subject.names().thread(origin.threadId());
                    case GLOBAL ->
                        "static data of " + origin.module()
                                + (origin.location() == null ? "" : ", " + origin.location());
                };
        String declared =
                origin.declaration() == null ? "" : "; " + origin.name() + " is declared at " + origin.declaration();
        steps.add(Step.sound(
                0, where, origin.kind() == Origin.Kind.LOCAL && origin.location() != null ? STOPPED + declared : ""));
        String variable = origin.name() + ": " + origin.typeName();
        boolean named = false;
        for (Access access : word.steps()) {
            Container container = access.container();
            String extent = container == null ? "" : "len " + container.length() + ", capacity " + container.capacity();
            if (!named && !access.label().isEmpty()) {
                boolean isContainer =
                        container != null && container.expression().equals(origin.name());
                steps.add(Step.sound(0, variable, isContainer ? extent : ""));
                extent = isContainer ? "" : extent;
            }
            String label = access.label().isEmpty() && !named
                    ? variable
                    : access.label().toString();
            steps.add(read(access.address(), label, access.repeats(), access.target(), extent));
            named = true;
        }
    }

    private void addUntyped(Trail trail, int from) {
        List<Word> words = trail.words();
        String label = "";
        for (int first = from; first < words.size(); ) {
            int end = first + 1;
            while (end < words.size() - 1 && isAlike(words.get(first), words.get(end))) {
                end++;
            }
            end = end - first < FOLD_FROM ? first + 1 : end;
            boolean hasGap = trail.omitted() > 0 && trail.gapAfter() >= first && trail.gapAfter() < end;
            boolean gapInside = hasGap && trail.gapAfter() < end - 1;
            Word last = words.get(end - 1);
            boolean goesOn = first > from && isAlike(words.get(first - 1), words.get(first));
            label = goesOn ? label : label(words.get(first));
            steps.add(read(last.address(), label, end - first + (gapInside ? trail.omitted() : 0), last.value(), ""));
            if (hasGap && !gapInside) {
                addGap(trail);
            }
            first = end;
        }
    }

    private void addGap(Trail trail) {
        steps.add(Step.sound(0, "… " + Quantities.count(trail.omitted(), "more step"), ""));
    }

    /** A word of a cell by its field, if the types know that, and any other by its place. */
    private String label(Word word) {
        return word.typedBy(subject.types())
                .filter(_ -> subject.heap().cellAt(word.address()) >= 0)
                .map(typed -> typed.steps().getLast().label().toString())
                .orElseGet(() -> {
                    // The address beside a step is where its word points, which a bare offset would seem to add to.
                    String label = subject.names().label(word);
                    return label.startsWith("+") ? "its word at " + label : label;
                });
    }

    /** Whether two words are the same field of objects of one size. */
    private boolean isAlike(Word one, Word other) {
        int first = subject.heap().cellAt(one.address());
        int second = subject.heap().cellAt(other.address());
        return (first < 0
                        ? second < 0
                        : second >= 0
                                && subject.heap().size(first) == subject.heap().size(second))
                && subject.names().label(one).equals(subject.names().label(other));
    }

    private List<Step> shortened() {
        if (steps.size() > MAX_STEPS) {
            List<Step> middle = steps.subList(MAX_STEPS / 2, steps.size() - MAX_STEPS / 2 + 1);
            Step fold = Step.sound(0, "… " + Quantities.count(middle.size(), "more line"), "");
            middle.clear();
            steps.add(MAX_STEPS / 2, fold);
        }
        return steps;
    }

    /** A value that is no address is the program's data, and is not shown. */
    private Step read(long address, String word, long repeats, long value, String extent) {
        boolean isAddress = subject.memory().mappingAt(value) != null;
        int cell = subject.heap().cellAt(value);
        long inside = cell < 0 ? 0 : value - subject.body(cell).start();
        String detail = (inside > 0 ? "+" + inside + " in " : "")
                + (isAddress ? subject.names().memoryAt(value) : "")
                + (extent.isEmpty() ? "" : ", " + extent);
        return new Step(address, word, repeats, isAddress ? value : 0, detail, Step.Link.SOUND, "");
    }
}
