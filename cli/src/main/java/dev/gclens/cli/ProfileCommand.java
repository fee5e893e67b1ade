package dev.gclens.cli;

import dev.gclens.analyzer.profile.Profiler;
import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.image.Progress;
import dev.gclens.image.trace.Invocation;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.html.HtmlPages;
import dev.gclens.reports.json.ProfileJson;
import dev.gclens.reports.profile.FoldedStacks;
import dev.gclens.reports.profile.Pprof;
import dev.gclens.reports.profile.Stacks;
import dev.gclens.reports.text.ProfileText;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Sample a program's allocations: which calls made the memory that is kept, and what keeps it.",
            "The report goes to standard error after the program ends, or to -o.",
            "Formats: text, json, html, pprof, folded."
        },
        customSynopsis = {
            "gclens profile [OPTIONS] -- PROGRAM [ARGUMENT...]",
            "       gclens profile [OPTIONS] --pid PID --seconds N"
        },
        modelTransformer = RunCommand.OptionsEndAtProgram.class,
        footer = {
            "Example:",
            "  gclens profile -o heap.html -- guile build.scm",
            "  gclens profile --pid 4242 --seconds 30"
        })
final class ProfileCommand implements Callable<Integer> {
    private static final double MOST_SECONDS = 7 * 24 * 3600;

    private static final Map<Format, ReportWriter<AllocationProfile>> WRITERS = Map.of(
            Format.TEXT, ProfileText::write,
            Format.JSON, ProfileJson::write,
            Format.HTML, HtmlPages::profile,
            Format.PPROF, ReportWriter.ofPart(Stacks::ofCalls, Pprof::write),
            Format.FOLDED, ReportWriter.ofPart(Stacks::ofCalls, FoldedStacks::write));

    private final Console console;

    @Parameters(arity = "0..*", paramLabel = "PROGRAM", description = "The program and its arguments.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--pid", paramLabel = "PID", description = "Profile a process that is running, and let it go on.")
    private @Nullable Integer process;

    @Option(names = "--seconds", paramLabel = "N", description = "For how long to profile it.")
    private @Nullable Double seconds;

    @Option(names = "--last", description = "Give the live bytes of the last collection, and not of the fullest.")
    private boolean takesLast;

    @Option(
            names = "--overhead",
            paramLabel = "PERCENT",
            description =
                    "The share of the time that sampling may take, from 1 to 90. More gives finer figures. The default is 6.")
    private int overhead = 6;

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Mixin
    private final SnapshotOptions reading = new SnapshotOptions();

    ProfileCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (words.isEmpty() == (process == null) || (process == null) != (seconds == null)) {
            throw new UsageException("give either a program after --, or both --pid and --seconds");
        }
        if (overhead < 1 || overhead > 90 || (seconds != null && !(seconds > 0 && seconds <= MOST_SECONDS))) {
            throw new UsageException("--overhead takes 1 to 90, and --seconds more than 0 and at most a week");
        }
        List<Path> inputs = reading.inputs(words.stream()
                .limit(1)
                .filter(program -> program.contains("/"))
                .map(Path::of)
                .toList());
        Outputs<AllocationProfile> outputs =
                output.plan(WRITERS, inputs, output.namesFiles() ? console.out() : console.err());
        Profiler profiler = new Profiler(reading.builder(Progress.NONE).build(), overhead / 100.0, takesLast, true);
        if (process != null && seconds != null) {
            write(profiler.attach(process, Duration.ofMillis(Math.round(1000 * seconds))), outputs);
            return ExitCode.OK;
        }
        Profiler.Run run = profiler.run(new Invocation(words));
        write(run.profile(), outputs);
        return run.ending().exitCode() == 0 ? ExitCode.OK : ExitCode.PROGRAM_FAILED;
    }

    private void write(AllocationProfile profile, Outputs<AllocationProfile> outputs) {
        outputs.write(profile);
        if (outputs.onlyFiles()) {
            console.say(ProfileText.summary(profile));
        }
    }
}
