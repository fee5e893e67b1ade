package dev.gclens.analyzer.gate;

import dev.gclens.analyzer.result.Labelled;
import dev.gclens.image.SnapshotException;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code key=value} pairs on one line of a suppression file or a baseline. */
final class EntryLine {
    private static final Pattern KEY = Pattern.compile("[\\h,;]*+([A-Za-z][\\w-]*+)\\h*+=\\h*+");
    private static final Pattern END = Pattern.compile("[\\h,;]*+(?:#.*)?", Pattern.DOTALL);
    /** The next key, or a comment. A hash sign before a digit is part of the value, as in a bug's number. */
    private static final Pattern BARE_VALUE_END =
            Pattern.compile("(?<=[\\h,;])[A-Za-z][\\w-]*+\\h*+=|(?<=\\h)#(?!\\d)");

    private static final String OPENING_QUOTES = "\"'“‘„";
    private static final String CLOSING_QUOTES = "\"'”’“";

    private final String origin;
    private final Map<String, String> values = new LinkedHashMap<>();

    EntryLine(String origin, String text) {
        this.origin = origin;
        int at = 0;
        while (!END.matcher(text).region(at, text.length()).matches()) {
            Matcher key = KEY.matcher(text).region(at, text.length());
            if (!key.lookingAt()) {
                throw mistake("expected key=value, as in rule=leak, but found "
                        + quoted(text.substring(at).strip()));
            }
            at = readValue(key.group(1).toLowerCase(Locale.ROOT), text, key.end());
        }
    }

    private int readValue(String key, String text, int start) {
        int quote = start < text.length() ? OPENING_QUOTES.indexOf(text.charAt(start)) : -1;
        if (quote >= 0) {
            int end = text.indexOf(CLOSING_QUOTES.charAt(quote), start + 1);
            if (end < 0) {
                throw mistake("the value of " + key + " has no closing quote");
            }
            put(key, text.substring(start + 1, end));
            return end + 1;
        }
        Matcher next = BARE_VALUE_END.matcher(text);
        int end = next.find(start) ? next.start() : text.length();
        while (end > start && " \t,;".indexOf(text.charAt(end - 1)) >= 0) {
            end--;
        }
        put(key, text.substring(start, end));
        return end;
    }

    private void put(String key, String value) {
        if (value.isBlank()) {
            throw mistake(key + " has no value");
        }
        if (values.put(key, value.strip()) != null) {
            throw mistake(key + " is given twice: put each entry on a line of its own");
        }
    }

    String origin() {
        return origin;
    }

    Set<String> keys() {
        return values.keySet();
    }

    /** Empty if the key is absent. */
    String text(String key) {
        return values.getOrDefault(key, "");
    }

    <E extends Labelled> @Nullable E choice(String key, E[] choices) {
        String text = values.get(key);
        if (text == null) {
            return null;
        }
        return Labelled.find(choices, text)
                .orElseThrow(
                        () -> mistake(quoted(text) + " is not a " + key + ": use one of " + Labelled.list(choices)));
    }

    SnapshotException mistake(String what) {
        return new SnapshotException(origin + ": " + what);
    }

    static String quoted(String text) {
        return "'" + (text.length() > 60 ? text.substring(0, 60) + "…" : text) + "'";
    }
}
