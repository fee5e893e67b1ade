package dev.gclens.cli;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.gate.Checked;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.open.Snapshots;
import dev.gclens.reports.text.GateText;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = {
            "Give only the findings, as a gate.",
            "It exits 1 on an error, and 3 if it saw too little to pass the program.",
            "Formats: text, json, html, sarif, junit, dot."
        },
        footer = {
            "Example:",
            "  gclens check core",
            "  gclens check dumps/ --baseline gclens.baseline --max-live 200M -o findings.xml -o -"
        })
final class CheckCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(
            arity = "1..*",
            paramLabel = "SNAPSHOT",
            description = "Cores, packed or not, raw snapshots, or folders of them; - is standard input.")
    private List<Path> arguments = new ArrayList<>();

    @Mixin
    private final OutputOptions output = new OutputOptions();

    @Mixin
    private final GateOptions terms = new GateOptions();

    @Mixin
    private final NoteOption notes = new NoteOption();

    @Mixin
    private final FindingOptions findings = new FindingOptions();

    @Mixin
    private final SnapshotOptions reading = new SnapshotOptions();

    CheckCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        List<Path> snapshots = SnapshotFiles.expand(arguments);
        List<Path> inputs = reading.inputs(snapshots);
        Gate gate = terms.gate(inputs);
        inputs.addAll(terms.files());
        Outputs<GateReport> outputs = notes.applyTo(output.plan(GateOptions.WRITERS, inputs, console.out()));
        Options options = findings.applyTo(reading.builder(console.progress())).build();

        List<Checked> results = new ArrayList<>();
        List<Limit> unusable = new ArrayList<>();
        for (Path path : snapshots) {
            try (Snapshot snapshot = Snapshot.open(path, options)) {
                results.add(checked(Snapshots.name(path), snapshot, gate));
            } catch (SnapshotException failure) {
                String named = snapshots.size() == 1
                        ? String.valueOf(failure.getMessage())
                        : SnapshotFiles.naming(path, failure);
                console.say(named);
                unusable.add(new Limit(named, true));
            }
        }
        if (results.isEmpty()) {
            return ExitCode.UNUSABLE;
        }

        GateReport report = terms.judge(gate, results, unusable);
        outputs.write(report);
        if (outputs.onlyFiles()) {
            console.say(GateText.summary(report));
        }
        return unusable.isEmpty() || report.verdict() == Verdict.FAIL
                ? ExitCode.of(report.verdict())
                : ExitCode.UNUSABLE;
    }

    static Checked checked(String name, Snapshot snapshot, Gate gate) {
        return new Checked(
                name,
                snapshot.check(),
                gate.isOverBudget(snapshot.check()) ? snapshot.analyze().retainers() : List.of());
    }
}
