package dev.gclens.reports.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.gate.Judgement;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import dev.gclens.reports.text.FindingText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The report of a gate as a test suite: a case for each fingerprint, and a passing one for each clean rule. Names are
 * unique and hold no figures, because GitLab drops duplicates and follows a case by its name.
 */
public final class JunitXml {
    /** GitLab refuses files over 30 MB, and a character may take three bytes. */
    private static final int MAX_CHARACTERS = 9_000_000;

    private final StringBuilder cases = new StringBuilder();
    private final Map<String, Integer> outcomes = new HashMap<>();
    private int tests;

    private JunitXml() {}

    public static void write(GateReport report, OutputStream out, Presentation presentation) throws IOException {
        JunitXml suite = new JunitXml();
        suite.terms(report);
        suite.findings(report);
        String counts = " name=\"gclens\" tests=\"" + suite.tests + "\" failures=\"" + suite.count("failure")
                + "\" errors=\"" + suite.count("error") + "\" skipped=\"" + suite.count("skipped") + "\"";
        String xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites" + counts + ">\n  <testsuite" + counts
                + ">\n" + suite.cases + "  </testsuite>\n</testsuites>\n";
        out.write(xml.getBytes(UTF_8));
    }

    private void terms(GateReport report) {
        List<String> blocking = report.limits().stream()
                .filter(Limit::blocksVerdict)
                .map(Limit::text)
                .toList();
        if (!blocking.isEmpty()) {
            add("gate", "everything could be seen", "error", blocking.getFirst(), blocking);
        }
        List<String> broken = report.brokenBudgets();
        if (!broken.isEmpty()) {
            add("gate", "within budget", "failure", broken.getFirst(), broken);
        }
    }

    private void findings(GateReport report) {
        Set<Rule> clean = report.judgements().isEmpty() ? EnumSet.noneOf(Rule.class) : EnumSet.allOf(Rule.class);
        Set<String> seen = new HashSet<>();
        int leftOut = 0;
        for (GateReport.Located located : report.findings()) {
            Finding finding = located.finding();
            clean.remove(finding.rule());
            if (cases.length() > MAX_CHARACTERS) {
                leftOut++;
            } else if (seen.add(finding.fingerprint())) {
                String text = FindingText.plain(finding) + "  in "
                        + located.judgement().source();
                List<String> details = text.lines().toList();
                add(finding, report.fails(finding) ? "failure" : "skipped", finding.headline(), details);
            }
        }
        for (Judgement.Suppressed suppressed : report.suppressed()) {
            if (cases.length() > MAX_CHARACTERS) {
                leftOut++;
            } else if (seen.add(suppressed.finding().fingerprint())) {
                add(
                        suppressed.finding(),
                        "skipped",
                        "suppressed: " + suppressed.entry().reason(),
                        List.of());
            }
        }
        if (leftOut > 0) {
            add(
                    "gate",
                    "further findings",
                    "skipped",
                    Quantities.count(leftOut) + " more are in the JSON report",
                    List.of());
        }
        for (Rule rule : clean) {
            open(rule.label(), "no " + rule.label()).append("/>\n");
        }
    }

    private void add(Finding finding, String outcome, String message, List<String> details) {
        add(finding.rule().label(), finding.cause().label() + " " + finding.fingerprint(), outcome, message, details);
    }

    private void add(String group, String name, String outcome, String message, List<String> details) {
        outcomes.merge(outcome, 1, Integer::sum);
        open(group, name).append(">\n      <" + outcome + " message=\"" + Printable.markup(message) + "\">");
        for (String line : details) {
            cases.append(Printable.markup(line)).append('\n');
        }
        cases.append("</" + outcome + ">\n    </testcase>\n");
    }

    private StringBuilder open(String group, String name) {
        tests++;
        return cases.append("    <testcase classname=\"gclens." + group + "\" name=\"" + Printable.markup(name) + "\"");
    }

    private int count(String outcome) {
        return outcomes.getOrDefault(outcome, 0);
    }
}
