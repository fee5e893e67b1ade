package dev.gclens.reports.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.RetentionPath;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;

/** One line for each retention path: its steps from the root on, joined by semicolons, and its objects' bytes. */
public final class FoldedStacks {
    private FoldedStacks() {}

    public static void write(Profile profile, OutputStream out, Presentation presentation) throws IOException {
        for (RetentionPath path : profile.paths()) {
            List<String> frames =
                    frames(path).stream().map(frame -> frame.replace(';', ',')).toList();
            out.write((String.join(";", frames) + " " + path.objects().bytes() + "\n").getBytes(UTF_8));
        }
    }

    /** The root first. */
    static List<String> frames(RetentionPath path) {
        return Stream.concat(path.container().stream(), path.types().stream())
                .map(Printable::of)
                .toList();
    }
}
