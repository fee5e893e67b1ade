package dev.gclens.reports.profile;

import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** One line for each stack that has live bytes: its frames from the outermost on, joined by semicolons, and those bytes. */
public final class FoldedStacks {
    private FoldedStacks() {}

    public static void write(Stacks profile, OutputStream out, Presentation presentation) throws IOException {
        Map<String, Long> lines = new LinkedHashMap<>();
        for (Stacks.Stack stack : profile.stacks()) {
            String frames = stack.calls().reversed().stream()
                    .map(call -> Printable.of(call.name()).replace(';', ','))
                    .collect(Collectors.joining(";"));
            lines.merge(frames, stack.figures().getLast(), Long::sum);
        }
        lines.values().removeIf(bytes -> bytes == 0);
        for (Map.Entry<String, Long> line : lines.entrySet()) {
            out.write((line.getKey() + " " + line.getValue() + "\n").getBytes(StandardCharsets.UTF_8));
        }
    }
}
