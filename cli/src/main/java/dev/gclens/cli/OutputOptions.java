package dev.gclens.cli;

import dev.gclens.analyzer.result.Labelled;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say where a result goes, and in which format. */
final class OutputOptions {
    private static final String STANDARD = "-";

    @Option(
            names = "--format",
            paramLabel = "FORMAT",
            description = "One of this command's formats. The default is text.")
    private @Nullable Format format;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write to FILE, in the format that its extension implies. Repeatable; - is standard output.")
    private List<Path> files = new ArrayList<>();

    @Option(
            names = "--limit",
            paramLabel = "N",
            converter = Converters.ListLength.class,
            description = "Show N entries of each list in a report for people, or all.")
    private @Nullable Long limit;

    private boolean isPrivate;

    /** For reports that may have the program's memory in them. */
    OutputOptions privateIf(boolean showsContents) {
        isPrivate = showsContents;
        return this;
    }

    int limitOr(int usual) {
        return limit == null ? usual : (int) Math.min(limit, Integer.MAX_VALUE);
    }

    boolean namesFiles() {
        return !files.isEmpty();
    }

    /**
     * Checks the request, before any long work.
     *
     * @param writers the formats that the command has
     * @param inputs files and folders whose contents must not be overwritten
     * @param standard where the result goes if no file is named
     */
    <T> Outputs<T> plan(Map<Format, ReportWriter<T>> writers, List<Path> inputs, Channel standard) {
        Outputs<T> outputs = new Outputs<>(limit == null ? OptionalLong.empty() : OptionalLong.of(limit));
        Set<Path> seen = new HashSet<>();
        for (Path file : files.isEmpty() ? List.of(Path.of(STANDARD)) : files) {
            if (!seen.add(file.toAbsolutePath().normalize())) {
                throw new UsageException("-o " + file + " is given twice: give each report a name of its own");
            }
            ReportWriter<T> writer = writer(writers, formatOf(file));
            if (file.toString().equals(STANDARD)) {
                outputs.add(writer, standard);
            } else {
                outputs.add(writer, new OutputFile(file, inputs, isPrivate));
            }
        }
        return outputs;
    }

    /** {@code --format} overrides the extension of a single file. Among several, it is for those that imply none. */
    private Format formatOf(Path file) {
        if (format != null && files.size() <= 1) {
            return format;
        }
        return Format.impliedBy(file.toString()).orElse(format == null ? Format.TEXT : format);
    }

    private static <T> ReportWriter<T> writer(Map<Format, ReportWriter<T>> writers, Format format) {
        ReportWriter<T> writer = writers.get(format);
        if (writer == null) {
            String known = Labelled.list(EnumSet.copyOf(writers.keySet()).toArray(Format[]::new));
            throw new UsageException("this command does not write " + format.label() + ": its formats are " + known);
        }
        return writer;
    }
}
