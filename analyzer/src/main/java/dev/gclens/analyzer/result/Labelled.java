package dev.gclens.analyzer.result;

import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/** An enum whose constants are written in reports and options as {@code lower-case-with-hyphens}. */
public interface Labelled {
    String name();

    default String label() {
        return of(name());
    }

    /** The label of any constant with this name. */
    static String of(String name) {
        return name.toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The choice that a person meant, in any case and with hyphens, underscores or spaces. */
    static <E extends Labelled> Optional<E> find(E[] choices, String typed) {
        String name = typed.strip().replace('-', '_').replace(' ', '_');
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(name)) {
                return Optional.of(choice);
            }
        }
        return Optional.empty();
    }

    /** As in {@code error, warning, note}. */
    static String list(Labelled[] choices) {
        StringJoiner labels = new StringJoiner(", ");
        for (Labelled choice : choices) {
            labels.add(choice.label());
        }
        return labels.toString();
    }
}
