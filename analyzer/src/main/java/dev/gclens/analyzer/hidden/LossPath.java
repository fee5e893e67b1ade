package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Expression;
import dev.gclens.analyzer.types.TypedWord;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Where a {@link Loss} lies, in the program's own words. */
record LossPath(Subject subject, Loss loss) {
    /** The step at fault is the one into the holder, if the holder is a thing of its own; otherwise the word itself. */
    List<Step> steps() {
        List<Step> steps = new ArrayList<>(Steps.of(subject, loss.trail()));
        int position = steps.size() - 1;
        if (isWhollyUnseen()) {
            do {
                position--;
            } while (position > 0
                    && steps.get(position).address() == 0
                    && steps.get(position).target() == 0);
        }
        long others = loss.ruling().wordCount() - 1;
        if (others > 0) {
            Step last = steps.removeLast();
            String word = spanning(typed -> typed.steps().getLast().label())
                    .filter(label -> !label.isEmpty())
                    .map(Expression::toString)
                    .orElse(last.word());
            steps.add(new Step(
                    last.address(),
                    word,
                    last.repeats(),
                    last.target(),
                    (last.detail().isEmpty() ? "" : last.detail() + ", ") + "and " + Quantities.count(others) + " more",
                    last.link(),
                    last.remark()));
        }
        Steps.blame(steps, position, Step.Link.UNSEEN, Remedies.remark(loss.cause()));
        return steps;
    }

    String holderName() {
        Names names = subject.names();
        Word word = loss.trail().last();
        Optional<TypedWord> typed = word.typedBy(subject.types());
        if (typed.isPresent()) {
            return Names.inFile(
                    typed.get().origin(), spanning(TypedWord::expression).orElseThrow());
        }
        if (loss.trail().words().size() == 1 || subject.placeAt(word.address()).isPresent()) {
            return names.word(word);
        }
        Word nearest = loss.trail().words().reversed().stream()
                .filter(each -> each.typedBy(subject.types()).isPresent())
                .findFirst()
                .orElse(loss.trail().words().getFirst());
        return names.memoryAt(word.address()) + ", from " + names.word(nearest);
    }

    Optional<SourceLocation> location() {
        return subject.names()
                .location(loss.trail().last())
                .or(() -> subject.names().location(loss.trail().words().getFirst()));
    }

    private boolean isWhollyUnseen() {
        return switch (loss.cause()) {
            case MMAP, MALLOC, FOREIGN_STACK, UNREGISTERED_THREAD, THREAD_LOCAL -> true;
            case POINTER_FREE_OBJECT ->
                subject.heap().scanLength(subject.heap().cellAt(loss.example().address())) == 0;
            default -> false;
        };
    }

    /** A part of the example's name, with its index widened to all the holder's words in the same variable. */
    private Optional<Expression> spanning(Function<TypedWord, Expression> part) {
        List<HeldWord> words = loss.ruling().words();
        return loss.example()
                .word()
                .typedBy(subject.types())
                .map(example -> part.apply(endOf(words, example)).upTo(part.apply(endOf(words.reversed(), example))));
    }

    private TypedWord endOf(List<HeldWord> words, TypedWord example) {
        String name = example.expression().withoutIndices();
        return words.stream()
                .limit(Loss.MANY)
                .flatMap(word -> word.word().typedBy(subject.types()).stream())
                .filter(typed -> typed.expression().withoutIndices().equals(name))
                .findFirst()
                .orElse(example);
    }
}
