package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import java.util.HashMap;
import java.util.Map;

/**
 * Recognises a mapping that is an interpreter's stack, with all its values popped. The top of an empty one lies just before
 * its first element, in the guard, where no other pointer has reason to be.
 */
final class EmptyStacks {
    private static final int LARGEST_ELEMENT = 64;

    private final Subject subject;
    private final Map<Area, Boolean> known = new HashMap<>();

    EmptyStacks(Subject subject) {
        this.subject = subject;
    }

    boolean include(long address) {
        Area area = subject.map().at(address);
        return area != null
                && area.use() == Area.Use.MAPPING
                && known.computeIfAbsent(area, _ -> isEmpty(area.range()));
    }

    /** The record that has such a top must have no other, and nor may a thread. */
    private boolean isEmpty(Range stack) {
        Mapping guard = subject.memory().mappingAt(stack.start() - 1);
        Range before = new Range(stack.start() - LARGEST_ELEMENT, stack.start());
        Range inside = new Range(stack.start() + 1, stack.end());
        if ((guard != null && guard.writable())
                || subject.image().threads().stream().anyMatch(thread -> pointsInto(inside, thread))) {
            return false;
        }
        Memory.WordTest isOnlyTop = (slot, _) -> {
            int chunk = subject.malloc().chunkAt(slot);
            return chunk >= 0
                    && subject.memory().hasWordIn(subject.chunk(chunk), Range.ofLength(stack.start(), 1))
                    && !subject.memory().hasWordIn(subject.chunk(chunk), inside);
        };
        return subject.malloc().extent().ranges().stream()
                .anyMatch(
                        range -> subject.memory().find(range, before, isOnlyTop).isPresent());
    }

    private boolean pointsInto(Range range, ThreadState thread) {
        return thread.registers().stream()
                .anyMatch(register -> register.role() != Register.Role.VECTOR && range.contains(register.value()));
    }
}
