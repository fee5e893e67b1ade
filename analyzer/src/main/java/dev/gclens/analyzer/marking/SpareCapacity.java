package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.types.Role;
import dev.gclens.image.Range;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.Map;
import java.util.TreeMap;

/** Guesses, from the {@link BufferHeader}s of their owners, which scanned buffers have stale slots beyond their length. */
final class SpareCapacity {
    private final Subject subject;
    private final Heap heap;
    private final Map<Integer, BufferHeader> longest = new TreeMap<>();

    SpareCapacity(Subject subject, Survey survey) {
        this.subject = subject;
        this.heap = subject.heap();
        survey.forEachOwner(slot -> {
            // In an object with a runtime's tag, the tag itself would pass for a length.
            int owner = heap.cellAt(slot);
            if (subject.census().isObject(owner)
                    && subject.collector().names().type(owner).isEmpty()) {
                consider(slot, subject.memory().word(slot));
            }
        });
        for (Root root : subject.collector().roots()) {
            if (root.register() == null && root.certain() && root.kind() != RootKind.COLLECTOR) {
                root.forEachWord(subject.memory(), this::consider);
            }
        }
    }

    void raise(SuspectWords suspects) {
        longest.forEach((buffer, shape) -> {
            Range spare = new Range(
                    heap.address(buffer) + shape.usedBytes(), heap.range(buffer).end());
            if (hasReference(buffer, shape.usedBytes()) && isFilled(buffer, shape)) {
                String lengths = "a length of " + Quantities.count(shape.length()) + " and a capacity of "
                        + Quantities.count(shape.capacity());
                boolean isNamed = subject.types()
                        .wordAt(spare.start())
                        .filter(word -> word.role() == Role.SPARE_CAPACITY)
                        .isPresent();
                // A zero after a pointer is as often another field as a length.
                suspects.add(
                        isNamed || shape.length() > 0 ? spare : Range.EMPTY,
                        isNamed
                                ? new Suspicion(
                                        "named-length",
                                        Cause.SPARE_CAPACITY,
                                        Proof.LIKELY,
                                        "By their names, the fields beside the pointer to this buffer are " + lengths
                                                + ", and these slots lie beyond the length.")
                                : new Suspicion(
                                        "guessed-length",
                                        Cause.SPARE_CAPACITY,
                                        Proof.GUESS,
                                        "The words beside the pointer to this buffer read as " + lengths
                                                + ", and these slots lie beyond the length. That is a guess from the shape, not from a type."));
            }
        });
    }

    /** Stale copies of an owner have older lengths, so the longest counts. */
    private void consider(long slot, long value) {
        int buffer = heap.cellStartingAt(value);
        if (buffer >= 0 && Survey.isBuffer(heap, buffer)) {
            BufferHeader.at(subject.memory(), slot, heap.size(buffer), true)
                    .map(shape -> hasSecondIndex(slot, shape)
                            ? new BufferHeader(shape.capacity(), shape.capacity(), shape.stride(), shape.lengthSlot())
                            : shape)
                    .ifPresent(shape -> longest.merge(
                            buffer, shape, (one, other) -> one.usedBytes() >= other.usedBytes() ? one : other));
        }
    }

    /** A third small number after the pointer is the mark of a ring, whose live slots need not be the first. */
    private boolean hasSecondIndex(long slot, BufferHeader shape) {
        int indices = 0;
        for (int position = 1; position <= 3; position++) {
            long word = subject.memory().wordOr(slot + (long) position * subject.wordSize(), 0);
            for (long number : new long[] {word & 0xFFFF_FFFFL, word >>> 32}) {
                boolean small = word >>> 32 <= shape.capacity() && (word & 0xFFFF_FFFFL) <= shape.capacity();
                indices += small && number > 0 && number < shape.capacity() ? 1 : 0;
            }
        }
        return indices > (shape.length() > 0 ? 1 : 0);
    }

    /** A list's elements have no gaps, and its stale ones follow at once; a hash table's count says nothing of where. */
    private boolean isFilled(int buffer, BufferHeader shape) {
        for (long offset = 0; offset <= shape.usedBytes(); offset += shape.stride()) {
            if ((heap.word(buffer, offset) | heap.word(buffer, offset + shape.stride() - subject.wordSize())) == 0) {
                return false;
            }
        }
        return true;
    }

    private boolean hasReference(int buffer, long from) {
        return subject.collector().references().resume(buffer, from).advance();
    }
}
