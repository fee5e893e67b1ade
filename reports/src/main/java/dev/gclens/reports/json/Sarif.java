package dev.gclens.reports.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.gate.Judgement;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Site;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import dev.gclens.reports.Product;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** The report of a gate as SARIF 2.1.0, with what GitHub's code scanning needs beyond the standard. */
public final class Sarif {
    /** GitHub refuses a file with more. */
    private static final int MAX_RESULTS = 25_000;

    private static final String BUDGET_RULE = "budget";

    private final JsonDocument json;
    private final Path sourceRoot;

    private record RuleText(String id, String description) {}

    private Sarif(JsonDocument json, Path sourceRoot) {
        this.json = json;
        this.sourceRoot = sourceRoot;
    }

    public static void write(GateReport report, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.writeBare(report, out, (_, json) -> {
            json.text("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
            json.text("version", "2.1.0");
            json.objects("runs", List.of(report), (_, _) -> new Sarif(json, sourceRoot()).run(report));
        });
    }

    /** The top of the Git checkout that gclens runs in, or else its working folder. */
    private static Path sourceRoot() {
        Path working = Path.of("").toAbsolutePath();
        for (Path folder = working; folder != null; folder = folder.getParent()) {
            if (Files.exists(folder.resolve(".git"))) {
                return folder;
            }
        }
        return working;
    }

    private void run(GateReport report) throws IOException {
        json.object("tool", () -> json.object("driver", this::driver));
        json.objects("invocations", List.of(report), (_, _) -> {
            json.flag("executionSuccessful", report.verdict() != Verdict.INCOMPLETE);
            json.objects("toolExecutionNotifications", report.limits(), (limit, _) -> {
                json.text("level", limit.blocksVerdict() ? "error" : "note");
                message("message", limit.text());
            });
        });
        // Accepted findings are left out, since GitHub would raise an alert for a result that is marked as suppressed.
        List<JsonDocument.Fields> results = new ArrayList<>();
        for (Judgement judgement : report.judgements()) {
            for (String sentence : judgement.brokenBudgets()) {
                results.add(() -> brokenBudget(sentence, judgement));
            }
        }
        Set<String> seen = new HashSet<>();
        for (GateReport.Located located : report.findings()) {
            if (results.size() < MAX_RESULTS && seen.add(located.finding().fingerprint())) {
                results.add(() -> result(located.finding(), located.judgement()));
            }
        }
        json.objects("results", results, (result, _) -> result.write());
    }

    private void driver() throws IOException {
        json.text("name", "gclens");
        json.text("version", Product.version());
        List<RuleText> rules = new ArrayList<>();
        for (Rule rule : Rule.values()) {
            rules.add(new RuleText(rule.label(), rule.description()));
        }
        rules.add(new RuleText(BUDGET_RULE, "The heap is larger than the project allows."));
        json.objects("rules", rules, (rule, _) -> {
            json.text("id", rule.id());
            message("shortDescription", rule.description());
            message("fullDescription", rule.description());
            message("help", rule.description() + " `gclens analyze` on a snapshot gives the full report.");
        });
    }

    private void brokenBudget(String sentence, Judgement judgement) throws IOException {
        json.text("ruleId", BUDGET_RULE);
        json.text("level", "error");
        message("message", sentence);
        json.objects("locations", List.of(programOf(judgement)), (place, _) -> physicalLocation(place));
    }

    private void result(Finding finding, Judgement judgement) throws IOException {
        SourceLocation place = Objects.requireNonNullElse(finding.holder().location(), programOf(judgement));
        json.text("ruleId", finding.rule().label());
        json.text("level", finding.severity().label());
        message("message", finding.headline() + ". " + finding.message() + " Fix: " + finding.fix());
        json.objects("locations", List.of(place), (_, _) -> {
            physicalLocation(place);
            json.objects(
                    "logicalLocations", List.of(finding.holder()), (holder, _) -> json.text("name", holder.name()));
        });
        json.object("partialFingerprints", () -> {
            json.text("gclens/v2", finding.fingerprint());
            // GitHub uses only this one, and would otherwise compute it from the line, which a stripped program lacks.
            json.text("primaryLocationLineHash", finding.fingerprint() + ":1");
        });
        if (!finding.path().isEmpty()) {
            json.objects("codeFlows", List.of(finding), (_, _) -> codeFlow(finding.path(), place));
        }
        json.objects("stacks", finding.sites().stream().filter(Site::isKnown).toList(), (site, _) -> stack(site));
        json.object("properties", () -> {
            json.text("cause", finding.cause().label());
            json.text("confidence", finding.confidence().label());
            json.tally("stake", finding.stake());
        });
    }

    private void stack(Site site) throws IOException {
        message(
                "message",
                site.role() == Site.Role.USE
                        ? "The pointer was used here."
                        : "The " + site.role().label() + " was allocated here.");
        json.objects("frames", site.calls(), (call, _) -> {
            json.text("module", call.module());
            json.object("location", () -> {
                message("message", call.toString());
                SourceLocation place = call.location();
                if (place != null) {
                    physicalLocation(place);
                }
            });
        });
    }

    private void codeFlow(List<Step> path, SourceLocation place) throws IOException {
        json.objects(
                "threadFlows",
                List.of(path),
                (_, _) -> json.objects("locations", path, (step, _) -> step(step, place)));
    }

    private void step(Step step, SourceLocation place) throws IOException {
        json.text("importance", step.link() == Step.Link.SOUND ? "important" : "essential");
        json.object("location", () -> {
            physicalLocation(place);
            message(
                    "message",
                    step.label()
                            + (step.detail().isEmpty() ? "" : " (" + step.detail() + ")")
                            + (step.remark().isEmpty() ? "" : ": " + step.remark()));
        });
    }

    /** GitHub shows no result without a file and a line, so the program's name stands in for an unknown source. */
    private static SourceLocation programOf(Judgement judgement) {
        String program = judgement.result().program();
        String name = program.substring(program.lastIndexOf('/') + 1);
        return new SourceLocation(name.isEmpty() ? "program" : name, 1);
    }

    private void physicalLocation(SourceLocation place) throws IOException {
        json.object("physicalLocation", () -> {
            json.object("artifactLocation", () -> json.text("uri", uri(place.file(), sourceRoot)));
            json.object("region", () -> json.number("startLine", Math.max(place.line(), 1)));
        });
    }

    /** The name is untrusted, so it is encoded before it is taken for a path. */
    static String uri(String file, Path sourceRoot) {
        Path path = Path.of(encode(file)).normalize();
        Path root = Path.of(encode(sourceRoot.toString()));
        if (path.startsWith(root)) {
            return root.relativize(path).toString();
        }
        return (path.isAbsolute() ? "file://" : "") + path;
    }

    private static String encode(String path) {
        return URLEncoder.encode(path, UTF_8).replace("+", "%20").replace("%2F", "/");
    }

    /** In a message, braces mark placeholders and {@code [text](target)} is a link (sections 3.11.5 and 3.11.6). */
    private void message(String name, String text) throws IOException {
        String literal =
                Printable.of(text).replace("{", "{{").replace("}", "}}").replace("](", "] (");
        json.object(name, () -> json.text("text", literal));
    }
}
