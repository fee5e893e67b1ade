package dev.gclens.model.script;

import java.util.Locale;
import java.util.stream.Stream;

/** The commands of a script. */
enum Verb {
    NEW("NAME SIZE"),
    LINK("A B"),
    UNLINK("A B"),
    ROOT("NAME"),
    UNROOT("NAME"),
    GC(""),
    ATOMIC("NAME SIZE"),
    BUFFER("NAME"),
    INT("A B"),
    INTERIOR("A B OFFSET"),
    FINALIZER("NAME"),
    PIN("NAME"),
    UNPIN("NAME");

    private final String operands;
    private final int words;

    Verb(String operands) {
        this.operands = operands;
        this.words = operands.isEmpty() ? 1 : 1 + operands.split(" ", -1).length;
    }

    /** The line's command, which has the right number of words. */
    static Verb of(Line line) {
        for (Verb verb : values()) {
            if (verb.name().equalsIgnoreCase(line.word(0))) {
                if (line.words().size() != verb.words) {
                    String usage = (verb.label() + " " + verb.operands).strip();
                    throw line.mistake("this command has the wrong number of words: write `" + usage + "`");
                }
                return verb;
            }
        }
        String known = String.join(", ", Stream.of(values()).map(Verb::label).toList());
        throw line.mistake(line.quoted(0) + " is not a command of a heap script: use one of " + known);
    }

    private String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
