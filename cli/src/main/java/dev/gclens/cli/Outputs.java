package dev.gclens.cli;

import dev.gclens.reports.Presentation;
import dev.gclens.reports.ReportWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Consumer;

/** The places that a result goes to, each with its format. */
final class Outputs<T> {
    private final List<Consumer<T>> destinations = new ArrayList<>();
    private final OptionalLong limit;
    private boolean listsNotes;
    private boolean onlyFiles = true;

    Outputs(OptionalLong limit) {
        this.limit = limit;
    }

    void add(ReportWriter<T> writer, OutputFile file) {
        destinations.add(result ->
                file.write(out -> writer.write(result, out, new Presentation(false, false, limit, listsNotes))));
    }

    void add(ReportWriter<T> writer, Channel channel) {
        onlyFiles = false;
        destinations.add(result -> {
            Presentation presentation = new Presentation(channel.terminal(), channel.colour(), limit, listsNotes);
            try {
                OutputFile.stream(out -> writer.write(result, out, presentation), channel.stream());
            } catch (IOException failure) {
                throw UsageException.cannot("write the report", failure);
            }
        });
    }

    Outputs<T> listingNotes(boolean wanted) {
        listsNotes = wanted;
        return this;
    }

    /** Whether the user sees nothing of the result without opening a file. */
    boolean onlyFiles() {
        return onlyFiles;
    }

    void write(T result) {
        for (Consumer<T> destination : destinations) {
            destination.accept(result);
        }
    }
}
