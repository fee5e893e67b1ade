package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.reports.AnalysisReport;
import dev.gclens.reports.ListingPage;
import dev.gclens.reports.html.HtmlPages;
import dev.gclens.reports.html.LivePages;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** Turns each request of the live page into a question to the snapshot. */
final class Routes {
    private static final int MAX_MATCHES = 500;

    private final Snapshot snapshot;
    private final HtmlPages.Mapped report;

    Routes(String name, Snapshot snapshot) {
        this.snapshot = snapshot;
        this.report = new HtmlPages.Mapped(AnalysisReport.of(name, snapshot.analyze()), snapshot.atlas());
        snapshot.prepare();
    }

    /** False if there is no such route. The empty one is the page, and all others give JSON. */
    synchronized boolean answer(String route, Map<String, String> query, OutputStream out) throws IOException {
        String what = query.getOrDefault("what", "");
        long from = new Converters.Size().convert(query.getOrDefault("from", "0"));
        switch (route) {
            case "" -> LivePages.page(report, out);
            case "show" -> LivePages.object(snapshot.show(what, from, Snapshot.USUAL_ROWS), out);
            case "why" -> LivePages.path(snapshot.why(what), out);
            case "search" ->
                LivePages.matches(
                        snapshot.search(what).stream().limit(MAX_MATCHES).toList(), out);
            case "objects" -> {
                ObjectQuery wanted = ObjectQuery.OBJECTS
                        .ofType(query.getOrDefault("type", ""))
                        .below(query.getOrDefault("retainer", ""), query.containsKey("directly"))
                        .sortedBy(ObjectQuery.Order.RETAINED);
                LivePages.objects(new ListingPage(snapshot.objects(wanted), from, Snapshot.USUAL_ROWS), out);
            }
            default -> {
                return false;
            }
        }
        return true;
    }
}
