package dev.gclens.reports.dot;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Step;
import dev.gclens.image.Addresses;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import dev.gclens.reports.text.GateText;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.StringJoiner;

/** Draws paths, each in a box of its own. A link that is at fault is dashed or dotted, coloured, and labelled. */
public final class DotGraph {
    /** Older Graphviz refuses a string of over 16,384 bytes. */
    private static final int MAX_LINE = 400;

    private final StringBuilder text = new StringBuilder("""
            digraph gclens {
              graph [fontname="sans-serif", labelloc="t"];
              node [fontname="monospace", shape="box", style="rounded"];
              edge [fontname="sans-serif"];
            """);
    private int paths;

    private DotGraph() {}

    /** Draws the worst finding, or as many as the reader asks for. */
    public static void findings(GateReport report, OutputStream out, Presentation presentation) throws IOException {
        DotGraph graph = new DotGraph();
        report.findings().stream()
                .limit(presentation.limit(1))
                .map(GateReport.Located::finding)
                .forEach(finding -> graph.path(
                        finding.severity().label() + ": " + finding.headline(),
                        finding.path(),
                        finding.holder().name()));
        graph.finish(GateText.summary(report), out);
    }

    public static void explanation(Explanation explanation, OutputStream out, Presentation presentation)
            throws IOException {
        DotGraph graph = new DotGraph();
        graph.path("", explanation.path(), Addresses.hex(explanation.address()));
        graph.finish(explanation.headline(), out);
    }

    /** {@code subject} is drawn if the path has no steps. */
    private void path(String title, List<Step> path, String subject) {
        List<Step> steps = path.isEmpty() ? List.of(Step.sound(0, subject, "")) : path;
        text.append("  subgraph \"cluster_" + ++paths + "\" {\n    label=" + label(title) + ";\n");
        for (int index = 0; index < steps.size(); index++) {
            Step step = steps.get(index);
            String colour =
                    switch (step.link()) {
                        case SOUND -> "color=\"black\"";
                        case UNSEEN -> "color=\"#c00000\", fontcolor=\"#c00000\", penwidth=2, style=\"dashed\"";
                        case DOUBTFUL -> "color=\"#a05a00\", fontcolor=\"#a05a00\", penwidth=2, style=\"dotted\"";
                    };
            String remark = step.remark().isEmpty() ? "" : " " + step.remark();
            String lines = label(step.label(), step.detail(), index == 0 ? step.remark() : "");
            text.append("    " + node(index) + " [label=" + lines + ", " + colour + "];\n");
            if (index > 0) {
                text.append("    " + node(index - 1) + " -> " + node(index) + " [label=" + label(remark) + ", " + colour
                        + "];\n");
            }
        }
        text.append("  }\n");
    }

    private String node(int index) {
        return "\"" + paths + "." + index + "\"";
    }

    private void finish(String title, OutputStream out) throws IOException {
        out.write(text.append("  label=" + label(title) + ";\n}\n").toString().getBytes(UTF_8));
    }

    /** Graphviz expands backslash escapes and HTML entities in a quoted label. */
    private static String label(String... lines) {
        StringJoiner label = new StringJoiner("\\n", "\"", "\"");
        for (String line : lines) {
            if (!line.isEmpty()) {
                String cut = line.length() > MAX_LINE ? line.substring(0, MAX_LINE) + "…" : line;
                label.add(Printable.of(cut)
                        .replace("\\", "\\\\")
                        .replace("\"", "\\\"")
                        .replace("&", "&amp;"));
            }
        }
        return label.toString();
    }
}
