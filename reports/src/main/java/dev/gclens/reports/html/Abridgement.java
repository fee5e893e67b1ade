package dev.gclens.reports.html;

import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Analysis.HistogramRow;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Tally;
import java.util.ArrayList;
import java.util.List;

/** Bounds what an analysis does not: the length of its tables, and of names, which C++ templates make very long. */
final class Abridgement {
    private static final int MAX_ROWS = 1000;
    private static final int MAX_NAME = 160;

    private Abridgement() {}

    static Analysis of(Analysis analysis) {
        return new Analysis(
                analysis.check(),
                analysis.owners(),
                rows(analysis.sizeClasses()),
                rows(analysis.types()),
                retainers(analysis.retainers()));
    }

    /** The smallest rows are summed up in a last one. */
    private static List<HistogramRow> rows(List<HistogramRow> all) {
        List<HistogramRow> rows = new ArrayList<>();
        for (HistogramRow row : all.subList(0, Math.min(all.size(), MAX_ROWS))) {
            rows.add(new HistogramRow(name(row.name()), row.cellSize(), row.reachable(), row.unreachable()));
        }
        List<HistogramRow> rest = all.subList(rows.size(), all.size());
        if (!rest.isEmpty()) {
            rows.add(new HistogramRow(
                    Quantities.count(rest.size(), "smaller row"),
                    0,
                    rest.stream().map(HistogramRow::reachable).reduce(Tally.NONE, Tally::plus),
                    rest.stream().map(HistogramRow::unreachable).reduce(Tally.NONE, Tally::plus)));
        }
        return rows;
    }

    private static List<Retainer> retainers(List<Retainer> retainers) {
        return retainers.stream()
                .map(one -> new Retainer(
                        name(one.name()),
                        one.address(),
                        one.key().length() <= MAX_NAME ? one.key() : "",
                        name(one.field()),
                        one.own(),
                        one.retained(),
                        one.doubtful(),
                        retainers(one.children())))
                .toList();
    }

    private static String name(String name) {
        return name.codePointCount(0, name.length()) <= MAX_NAME
                ? name
                : name.substring(0, name.offsetByCodePoints(0, MAX_NAME)) + "…";
    }
}
