package dev.gclens.analyzer.gate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/** Reads suppression files and baselines, which share a syntax. docs/suppressions.md describes it. */
public final class SuppressionFile {
    /** Version 2 has the syntax of 1 and other fingerprints. Those of 1 are among a finding's aliases. */
    static final String VERSION = "2";

    private static final int MAX_BYTES = 64 << 20;
    private static final List<String> CONDITIONS = List.of("rule", "cause", "holder", "fingerprint");
    private static final List<String> KEYS = List.of("rule", "cause", "holder", "fingerprint", "severity", "reason");

    private SuppressionFile() {}

    /**
     * Reads a file that a person wrote, where each entry needs a reason.
     *
     * @throws SnapshotException for a mistake in the file, naming its line
     */
    public static List<Suppression> read(Path file) throws IOException {
        return parse(file.toString(), text(file), "reason");
    }

    static List<Suppression> parse(String name, String contents, String requiredKey) {
        List<Suppression> entries = new ArrayList<>();
        int number = 0;
        for (String text : contents.lines().toList()) {
            EntryLine line = new EntryLine(name + ":" + ++number, text);
            if (line.keys().contains("version")) {
                checkVersion(line);
            } else if (!line.keys().isEmpty()) {
                entries.add(entry(line, requiredKey));
            }
        }
        return entries;
    }

    static String text(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = Files.newInputStream(file)) {
            bytes = in.readNBytes(MAX_BYTES + 1);
        }
        String text = new String(bytes, UTF_8);
        if (text.indexOf('\0') >= 0) {
            throw new SnapshotException(file + " is not UTF-8 text: if it is the right file, save it as UTF-8");
        }
        if (bytes.length > MAX_BYTES) {
            throw new SnapshotException(file + " is over the limit of " + Quantities.bytes(MAX_BYTES));
        }
        // Editors and web pages add byte-order marks and no-break spaces, which nobody can see.
        return text.replace("\uFEFF", "").replace('\u00A0', ' ');
    }

    private static void checkVersion(EntryLine line) {
        if (!List.of("1", VERSION).contains(line.text("version"))) {
            throw line.mistake("this gclens reads versions 1 and " + VERSION + " of the format, not "
                    + EntryLine.quoted(line.text("version")) + ": use a newer gclens");
        }
        if (line.keys().size() > 1) {
            throw line.mistake("put the version on a line of its own");
        }
    }

    private static Suppression entry(EntryLine line, String requiredKey) {
        for (String key : line.keys()) {
            if (!KEYS.contains(key)) {
                throw line.mistake(EntryLine.quoted(key) + " is not a key: use " + String.join(", ", KEYS)
                        + ", and put a value that holds = in quotes");
            }
        }
        Rule rule = line.choice("rule", Rule.values());
        Cause cause = line.choice("cause", Cause.values());
        Severity severity = Objects.requireNonNullElse(line.choice("severity", Severity.values()), Severity.ERROR);
        if (Collections.disjoint(line.keys(), CONDITIONS)) {
            throw line.mistake("an entry needs one of " + String.join(", ", CONDITIONS) + " on the same line");
        }
        if (!line.keys().contains(requiredKey)) {
            throw line.mistake("this entry needs " + requiredKey + "=... on the same line");
        }
        if (line.text("holder").indexOf('\uFFFD') >= 0) {
            throw line.mistake("the holder is not UTF-8 text: save the file as UTF-8");
        }
        String fingerprint = line.text("fingerprint").toLowerCase(Locale.ROOT);
        String reason = line.keys().contains("reason") ? line.text("reason") : "in the baseline";
        return new Suppression(line.origin(), rule, cause, line.text("holder"), fingerprint, severity, reason);
    }
}
