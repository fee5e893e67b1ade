package dev.gclens.cli;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.analyzer.watch.Watch;
import dev.gclens.analyzer.watch.WatchResult;
import dev.gclens.image.Progress;
import dev.gclens.image.trace.Invocation;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.RunReport;
import dev.gclens.reports.html.HtmlPages;
import dev.gclens.reports.json.RunJson;
import dev.gclens.reports.text.RunText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IModelTransformer;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Run an unmodified program, and check it at its collections, as its heap fills and at its end.",
            "Its threads and children are followed. The report goes to standard error after it ends, or to -o.",
            "Formats: text, json, html, sarif, junit, dot."
        },
        customSynopsis = "gclens run [OPTIONS] -- PROGRAM [ARGUMENT...]",
        modelTransformer = RunCommand.OptionsEndAtProgram.class,
        footer = {"Example:", "  gclens run -- zig build test", "  gclens run -o gclens.sarif -- make check"})
final class RunCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(arity = "1..*", paramLabel = "PROGRAM", description = "The program and its arguments.")
    private List<String> words = new ArrayList<>();

    @Option(
            names = "--every-collection",
            description =
                    "Give each collection the full check, however long that takes. The default is to screen each one, and judge what is new.")
    private boolean everyCollection;

    @Option(names = "--keep-dump", paramLabel = "FILE", description = "Save the core of the first error in FILE.")
    private @Nullable Path dump;

    @Option(
            names = "--no-watchpoints",
            description =
                    "Leave the processor's debug registers alone. Collections are then seen through the collector's event callback.")
    private boolean noWatchpoints;

    @Option(
            names = "--no-cleaning",
            description =
                    "Let malloc and the collector hand out memory with its old contents, as they do without gclens.")
    private boolean noCleaning;

    @Mixin
    private final GateOptions terms = new GateOptions();

    @Mixin
    private final NoteOption notes = new NoteOption();

    @Mixin
    private final FindingOptions findings = new FindingOptions();

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Mixin
    private final SnapshotOptions reading = new SnapshotOptions();

    /** What follows the program's name is the program's, even without {@code --}. */
    static final class OptionsEndAtProgram implements IModelTransformer {
        @Override
        public CommandSpec transform(CommandSpec command) {
            command.parser().stopAtPositional(true);
            return command;
        }
    }

    RunCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Invocation invocation = new Invocation(words);
        List<Path> inputs =
                reading.inputs(invocation.program().contains("/") ? List.of(Path.of(invocation.program())) : List.of());
        Gate gate = terms.gate(inputs);
        inputs.addAll(terms.files());
        DumpKeeper keeper = dump == null ? null : new DumpKeeper(dump, inputs, gate);
        Optional.ofNullable(dump).ifPresent(inputs::add);
        Outputs<RunReport> outputs =
                notes.applyTo(output.plan(writers(), inputs, output.namesFiles() ? console.out() : console.err()));

        Options options = findings.applyTo(reading.builder(Progress.NONE)).build();

        Watch.Listener listener = keeper == null ? Watch.Listener.NONE : keeper;
        WatchResult result = new Watch(
                        options, everyCollection, !noWatchpoints, !noCleaning, gate.maxLiveBytes(), listener)
                .run(invocation);

        RunReport report = new RunReport(terms.judge(gate, result.checked(), result.limits()), result);
        outputs.write(report);
        if (outputs.onlyFiles()) {
            console.say(RunText.summary(report));
        }
        if (keeper != null) {
            keeper.finish(result).ifPresent(console::say);
        }
        Verdict verdict = report.gate().verdict();
        return verdict != Verdict.FAIL && report.programFailed() ? ExitCode.PROGRAM_FAILED : ExitCode.of(verdict);
    }

    private static Map<Format, ReportWriter<RunReport>> writers() {
        Map<Format, ReportWriter<RunReport>> writers = new EnumMap<>(Format.class);
        GateOptions.WRITERS.forEach(
                (format, writer) -> writers.put(format, ReportWriter.ofPart(RunReport::gate, writer)));
        writers.put(Format.TEXT, RunText::write);
        writers.put(Format.JSON, RunJson::write);
        writers.put(Format.HTML, HtmlPages::run);
        return writers;
    }
}
