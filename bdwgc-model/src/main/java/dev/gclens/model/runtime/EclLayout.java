package dev.gclens.model.runtime;

import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.List;
import java.util.Optional;

/**
 * Where a build of ECL has the fields of a thread's environment, in bytes. That depends on its options too, so the
 * layout is told by what the environment holds.
 *
 * @param process the field that points back to the thread's process
 * @param threadBindings the field with the length of a table that malloc holds, whose address follows; or 0
 */
record EclLayout(int bytes, int process, List<Stack> stacks, int threadBindings) {
    private static final int LARGEST_STACK = 1 << 30;

    /** With threads, without them, and after 24.5.10, which keeps its stacks in malloc's memory. */
    private static final List<EclLayout> KNOWN = List.of(
            new EclLayout(912, 800, stacks(560, 624, 672), 0),
            new EclLayout(880, 776, stacks(560, 600, 648), 0),
            new EclLayout(912, 760, stacks(544, 584, 640), 608));

    /** Its start is at {@code field}, and its top and its limit follow. The top may point at an entry that is in use. */
    record Stack(String name, int field, int entryBytes, boolean topIsInUse) {
        Range inUse(Memory memory, long environment) {
            return new Range(
                    start(memory, environment),
                    memory.wordOr(environment + field + Long.BYTES, 0) + (topIsInUse ? entryBytes : 0));
        }

        Range whole(Memory memory, long environment) {
            return new Range(start(memory, environment), memory.wordOr(environment + field + 2 * Long.BYTES, 0));
        }

        private long start(Memory memory, long environment) {
            return memory.wordOr(environment + field, 0);
        }

        private boolean isSound(Memory memory, long environment) {
            Range used = inUse(memory, environment);
            Range whole = whole(memory, environment);
            return memory.mappingAt(used.start()) != null
                    && used.start() <= used.end()
                    && used.length() < LARGEST_STACK
                    && used.length() % entryBytes == 0
                    && !whole.isEmpty()
                    && whole.length() < LARGEST_STACK
                    && whole.length() % entryBytes == 0;
        }
    }

    static Optional<EclLayout> of(Memory memory, long environment) {
        return KNOWN.stream()
                .filter(layout -> layout.stacks.stream().allMatch(stack -> stack.isSound(memory, environment)))
                .findFirst();
    }

    private static List<Stack> stacks(int values, int bindings, int frames) {
        return List.of(
                new Stack("value", values, 8, false),
                new Stack("binding", bindings, 16, true),
                new Stack("frame", frames, 232, true));
    }
}
