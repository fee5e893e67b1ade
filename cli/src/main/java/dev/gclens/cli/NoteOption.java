package dev.gclens.cli;

import picocli.CommandLine.Option;

/** For the gates, whose text reports only count their notes. */
final class NoteOption {
    @Option(names = "--notes", description = "List the notes too, as analyze and JSON do.")
    private boolean listsNotes;

    <T> Outputs<T> applyTo(Outputs<T> outputs) {
        return outputs.listingNotes(listsNotes);
    }
}
