package dev.gclens.image.manifest;

import dev.gclens.image.Architecture;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.core.RegisterSets;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A thread as a manifest lists it. Its registers mean nothing until the architecture is known, which may come later.
 */
final class ThreadDraft {
    private final ManifestText text;
    private final Map<String, Long> registers = new LinkedHashMap<>();
    private final int line;
    private int id;
    private long threadPointer;
    private Range stack = Range.EMPTY;

    ThreadDraft(ManifestText text) throws IOException {
        this.text = text;
        line = text.object(List.of("id", "stack"), field -> {
            switch (field) {
                case "id" -> id = text.smallNumber();
                case "stack" -> stack = text.range().range();
                case "thread_pointer" -> threadPointer = text.number();
                case "registers" ->
                    text.object(List.of(), name -> registers.put(name.toLowerCase(Locale.ROOT), text.bits()));
                default -> throw text.unknown(field, "id, stack, thread_pointer or registers");
            }
        });
    }

    /** Also enters the thread's stack in {@code stacks}. */
    ThreadState finish(Architecture architecture, Map<Integer, Range> stacks) {
        if (stacks.put(id, stack) != null) {
            throw text.mistake(line, "thread " + id + " is listed twice: give each thread its own id");
        }
        ThreadState thread = RegisterSets.named(architecture, id, registers, stack.start(), threadPointer);
        if (thread.stackPointer() < stack.start() || thread.stackPointer() > stack.end()) {
            throw text.mistake(line, "the stack pointer lies outside the stack " + stack + ": correct one of them");
        }
        return thread;
    }
}
