package dev.gclens.reports.text;

import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.gate.Judgement;
import dev.gclens.analyzer.gate.Suppression;
import dev.gclens.analyzer.result.Crash;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** The report of a gate: the verdict, the findings, and what was accepted or could not be seen. */
public final class GateText {
    private static final int USUAL_FINDINGS = 20;
    private static final int USUAL_LINES = 10;

    private GateText() {}

    public static void write(GateReport report, OutputStream out, Presentation presentation) throws IOException {
        Page page = new Page(presentation);
        Crash crash = report.judgements().size() == 1
                ? report.judgements().getFirst().result().crash()
                : null;
        // An abort or a trap is also how a core is made on purpose.
        if (crash != null
                && (crash.involvesCollector()
                        || crash.signal().equals("SIGSEGV")
                        || crash.signal().equals("SIGBUS"))) {
            CrashText.write(crash, page);
        }
        write(report, "", presentation.listsNotes(), page);
        page.writeTo(out);
    }

    /** A {@code failure} is that of the command that was checked, if it failed, and takes the place of a milder verdict. */
    static void write(GateReport report, String failure, boolean listsNotes, Page page) {
        boolean showsNotes = listsNotes || report.failOn() == Severity.NOTE;
        Verdict verdict = failure.isEmpty() ? report.verdict() : Verdict.FAIL;
        page.add(Colour.of(verdict), verdict.label() + ": ")
                .add(Colour.BOLD, outcome(report, failure, showsNotes))
                .line("");
        if (report.judgements().size() > 1) {
            sources(report, page);
        }
        findings(report, showsNotes, page);
        limits(report, page);
        entries(report, page);
    }

    /** As in {@code fail: 1 error, 2 notes in core}. */
    public static String summary(GateReport report) {
        return summary(report, "");
    }

    static String summary(GateReport report, String failure) {
        return (failure.isEmpty() ? report.verdict() : Verdict.FAIL).label() + ": " + outcome(report, failure, true);
    }

    private static String outcome(GateReport report, String failure, boolean countsNotes) {
        String counts = counts(report, countsNotes);
        return failure.isEmpty()
                ? counts
                : report.verdict() == Verdict.FAIL ? counts + "; " + failure : failure + "; " + counts;
    }

    private static String counts(GateReport report, boolean countsNotes) {
        List<Judgement> judgements = report.judgements();
        if (judgements.isEmpty()) {
            return "nothing could be checked";
        }
        String where = judgements.size() == 1
                ? judgements.getFirst().source()
                : Quantities.count(judgements.size(), "snapshot");
        int suppressed = report.suppressed().size();
        return counts(judgements, countsNotes) + " in " + where
                + (suppressed > 0 ? " (" + Quantities.count(suppressed) + " suppressed)" : "")
                + (report.verdict() == Verdict.INCOMPLETE ? ", but too little could be seen to pass" : "");
    }

    private static String counts(List<Judgement> judgements, boolean countsNotes) {
        Map<Severity, Integer> counts = new EnumMap<>(Severity.class);
        int budgets = 0;
        for (Judgement judgement : judgements) {
            budgets += judgement.brokenBudgets().size();
            for (Finding finding : judgement.findings()) {
                counts.put(finding.severity(), counts.getOrDefault(finding.severity(), 0) + 1);
            }
        }
        StringJoiner parts =
                new StringJoiner(", ").setEmptyValue(counts.isEmpty() ? "no findings" : "no errors or warnings");
        counts.keySet().removeIf(severity -> severity == Severity.NOTE && !countsNotes);
        counts.forEach((severity, count) -> parts.add(Quantities.count(count, severity.label())));
        if (budgets > 0) {
            parts.add(Quantities.count(budgets, "broken budget"));
        }
        return parts.toString();
    }

    private static void sources(GateReport report, Page page) {
        List<Judgement> judgements = new ArrayList<>(report.judgements());
        judgements.sort(Comparator.comparing(judgement -> judgement.verdict() == Verdict.PASS));
        List<Judgement> shown = page.head(judgements, USUAL_LINES);
        Table table = new Table("lrll", "verdict", "live", "findings", "snapshot");
        for (Judgement judgement : shown) {
            String live = Quantities.bytes(judgement.result().heap().reachable().bytes());
            table.row(judgement.verdict().label(), live, counts(List.of(judgement), true), judgement.source());
        }
        page.gap();
        table.addTo(page);
        page.cutNote(judgements.size() - shown.size(), "snapshot");
    }

    private static void findings(GateReport report, boolean showsNotes, Page page) {
        for (String sentence : report.brokenBudgets()) {
            page.gap();
            page.add(Colour.RED, "error: ").add(Colour.BOLD, sentence).line("   [budget]");
        }
        List<GateReport.Located> all = report.findings();
        List<GateReport.Located> findings = all.stream()
                .filter(located -> showsNotes || located.finding().severity() != Severity.NOTE)
                .toList();
        List<GateReport.Located> shown = page.head(findings, USUAL_FINDINGS);
        for (GateReport.Located located : shown) {
            FindingText.write(
                    located.finding(),
                    report.judgements().size() > 1 ? located.judgement().source() : "",
                    page);
        }
        if (shown.size() < findings.size()) {
            page.gap();
            page.cutNote(findings.size() - shown.size(), "finding");
        }
        if (findings.size() < all.size()) {
            page.gap();
            page.add(
                            Colour.FAINT,
                            Quantities.count(all.size() - findings.size(), "note") + " not shown (--notes lists notes)")
                    .line("");
        }
    }

    private static void limits(GateReport report, Page page) {
        List<Limit> limits = new ArrayList<>(report.limits());
        if (limits.isEmpty()) {
            return;
        }
        limits.sort(Comparator.comparing(limit -> !limit.blocksVerdict()));
        page.heading("What could not be seen");
        List<Limit> shown = page.head(limits, USUAL_LINES);
        for (Limit limit : shown) {
            page.paragraph(Colour.YELLOW, limit.blocksVerdict() ? "  prevents a pass: " : "  - ", limit.text());
        }
        page.cutNote(limits.size() - shown.size(), "limit");
    }

    private static void entries(GateReport report, Page page) {
        List<String> suppressed = new ArrayList<>();
        for (Judgement.Suppressed one : report.suppressed()) {
            suppressed.add(one.finding().headline() + ": " + one.entry().reason() + " ("
                    + one.entry().origin() + ")");
        }
        list("Suppressed", suppressed, page);
        List<String> unused = new ArrayList<>();
        for (Suppression entry : report.unused()) {
            unused.add(entry.origin() + ": " + entry.reason());
        }
        list("Unused entries, which match no finding", unused, page);
    }

    private static void list(String title, List<String> lines, Page page) {
        if (!lines.isEmpty()) {
            page.heading(title);
            List<String> shown = page.head(lines, USUAL_LINES);
            for (String line : shown) {
                page.paragraph(Colour.NONE, "  - ", line);
            }
            page.cutNote(lines.size() - shown.size(), "line");
        }
    }
}
