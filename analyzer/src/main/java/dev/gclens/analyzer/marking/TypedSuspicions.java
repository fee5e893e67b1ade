package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.types.Container;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.StackSlot;
import dev.gclens.analyzer.types.TypeMap;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.mark.References;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds the scanned words that point into the heap although their types say that they are no pointers. */
final class TypedSuspicions {
    /** After this many words of one range that types do not accuse, the rest is taken to be more of the same. */
    private static final int PATIENCE = 2048;

    private final Subject subject;
    private final Noise noise;
    private final SuspectWords suspects;
    private final Longs objects = new Longs();
    private final long[] pointers;
    private final RangeSet pointerArrays;
    private int innocent;

    TypedSuspicions(Subject subject, Noise noise, SuspectWords suspects) {
        this.noise = noise;
        this.subject = subject;
        this.suspects = suspects;
        Longs slots = new Longs();
        List<Range> arrays = new ArrayList<>();
        subject.types()
                .forEachPointer(
                        start -> {
                            objects.add(start);
                            return true;
                        },
                        new TypeMap.PointerVisitor() {
                            @Override
                            public void visit(long address, long target, boolean proven) {
                                slots.add(address);
                            }

                            @Override
                            public boolean takesWhole(Range array) {
                                return arrays.add(array);
                            }
                        });
        this.pointerArrays = new RangeSet(arrays);
        this.pointers = slots.sorted();
    }

    /** Whether a word's type says that it is a pointer. */
    boolean isPointer(long address) {
        return pointerArrays.contains(address) || Arrays.binarySearch(pointers, address) >= 0;
    }

    void raise() {
        if (objects.isEmpty()) {
            return;
        }
        Pointers rules = subject.collector().pointers();
        for (Root root : subject.collector().roots()) {
            innocent = 0;
            if (root.register() == null && root.certain() && root.kind() != RootKind.COLLECTOR) {
                root.forEachWord(
                        subject.memory(),
                        (slot, value) -> judge(slot, rules.resolve(root, value), root.kind() == RootKind.STACK));
            }
        }
        CellSet seen = subject.heap().noCells();
        References references = subject.collector().references();
        for (int i = 0; i < objects.size(); i++) {
            int cell = subject.heap().cellAt(objects.get(i));
            innocent = 0;
            if (cell >= 0 && seen.add(cell)) {
                Range whole = subject.heap().range(cell);
                for (Range part : pointerArrays.gapsIn(whole)) {
                    long from = Addresses.alignUp(part.start() - whole.start(), subject.wordSize());
                    references.resume(cell, from);
                    while (innocent < PATIENCE && references.advance() && references.slot() < part.end()) {
                        judge(references.slot(), references.location(), false);
                    }
                }
            }
        }
    }

    private void judge(long slot, long target, boolean onStack) {
        if (target < 0 || innocent >= PATIENCE || isPointer(slot) || suspects.at(slot) != null) {
            return;
        }
        Range words = Range.ofLength(slot, subject.wordSize());
        Optional<TypedWord> typed = subject.types().wordAt(slot);
        Suspicion suspicion = typed.isPresent() ? suspicionOf(typed.get(), slot, target, onStack) : null;
        if (typed.isEmpty()
                && onStack
                && subject.types()
                        .stackSlot(slot)
                        .filter(place -> place.use() == StackSlot.Use.DEAD)
                        .isPresent()) {
            suspicion = new Suspicion(
                    "dead-slot",
                    Cause.STALE_STACK,
                    Proof.LIKELY,
                    "No variable in scope covers this slot of the frame, so it is left over from an earlier call or block.");
        }
        Container container = typed.map(TypedWord::container).orElse(null);
        if (suspicion == null) {
            innocent++;
        } else if (suspicion.cause() == Cause.SPARE_CAPACITY
                && container != null
                && slot >= container.live().end()) {
            suspects.add(new Range(slot, container.storage().end()), suspicion.in(typed.orElseThrow()));
        } else {
            suspects.add(words, typed.isEmpty() || onStack ? suspicion : suspicion.in(typed.get()));
        }
    }

    private @Nullable Suspicion suspicionOf(TypedWord word, long slot, long target, boolean onStack) {
        Container container = word.container();
        // Boxed values are declared as numbers, and raw storage as bytes. Chance seldom hits where an object begins.
        boolean isExact = Location.offset(target) < subject.wordSize();
        boolean mayBeMeant =
                isExact && (word.role() == Role.NUMBER ? !word.proven() : word.role() == Role.TEXT && !onStack);
        if (mayBeMeant && !noise.explains(word.object(), slot, target)) {
            return null;
        }
        Proof proof = word.proven() && !isExact
                ? Proof.CERTAIN
                : noise.explains(word.object(), slot, target) ? Proof.LIKELY : Proof.GUESS;
        return switch (word.role()) {
            case NUMBER ->
                new Suspicion(
                        "data-type",
                        Cause.NON_POINTER_DATA,
                        proof,
                        "Its type is " + word.typeName() + ", a number, whose value "
                                + (proof == Proof.GUESS
                                        ? "is an address all the same, as a boxed value's would be."
                                        : "happens to be an address."));
            case TEXT, PADDING -> {
                String what = word.role() == Role.TEXT ? "a character array" : "padding";
                yield onStack
                        ? new Suspicion(
                                "data-type",
                                Cause.STALE_STACK,
                                Proof.LIKELY,
                                "The word lies in " + what + " on the stack, and is left over from an earlier call.")
                        : new Suspicion(
                                "data-type",
                                Cause.NON_POINTER_DATA,
                                word.proven() && isExact ? Proof.LIKELY : proof,
                                "The word lies in " + what + ".");
            }
            // A container that is only guessed from its fields is left to the stricter test of shapes.
            case SPARE_CAPACITY ->
                word.proven() && container != null
                        ? new Suspicion(
                                "beyond-length",
                                Cause.SPARE_CAPACITY,
                                Proof.CERTAIN,
                                container.expression() + " has " + Quantities.count(container.length(), "element")
                                        + " and room for " + Quantities.count(container.capacity())
                                        + ", and these slots are not among its elements.")
                        : null;
            case POINTER, POINTER_SIZED_INTEGER, UNKNOWN -> null;
        };
    }
}
