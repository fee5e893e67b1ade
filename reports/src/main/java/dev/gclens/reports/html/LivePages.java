package dev.gclens.reports.html;

import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Inspection;
import dev.gclens.analyzer.result.Match;
import dev.gclens.reports.ListingPage;
import dev.gclens.reports.json.InspectionJson;
import dev.gclens.reports.json.JsonDocument;
import dev.gclens.reports.json.QueryJson;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** What {@code serve} answers: the page of an analysis, and the data for which its script asks. */
public final class LivePages {

    private LivePages() {}

    public static void page(HtmlPages.Mapped mapped, OutputStream out) throws IOException {
        HtmlPages.mapped(mapped, HtmlPages.LIVE, out);
    }

    public static void object(Inspection inspection, OutputStream out) throws IOException {
        JsonDocument.writeForDisplay(inspection, out, InspectionJson::fields);
    }

    public static void path(Explanation explanation, OutputStream out) throws IOException {
        JsonDocument.writeForDisplay(explanation, out, QueryJson::explanationFields);
    }

    public static void objects(ListingPage page, OutputStream out) throws IOException {
        JsonDocument.writeForDisplay(page, out, QueryJson::pageFields);
    }

    public static void matches(List<Match> matches, OutputStream out) throws IOException {
        JsonDocument.writeForDisplay(matches, out, QueryJson::matchFields);
    }
}
