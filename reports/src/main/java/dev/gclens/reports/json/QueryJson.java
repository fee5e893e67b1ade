package dev.gclens.reports.json;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.Match;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.reports.ListingPage;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The answers of {@code why}, {@code objects} and {@code roots}. */
public final class QueryJson {
    private QueryJson() {}

    public static void explanation(Explanation explanation, OutputStream out, Presentation presentation)
            throws IOException {
        JsonDocument.write(explanation, out, QueryJson::explanationFields);
    }

    public static void explanationFields(Explanation explanation, JsonDocument json) throws IOException {
        json.address("address", explanation.address());
        json.text("headline", explanation.headline());
        cellOf(explanation.cell(), json);
        json.objects("path", explanation.path(), FindingJson::step);
        json.tally("retained", explanation.retained());
        json.objects("evidence", explanation.evidence(), FindingJson::evidence);
        json.texts("notes", explanation.notes());
    }

    public static void cells(Listing cells, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(ListingPage.whole(cells), out, QueryJson::pageFields);
    }

    public static void pageFields(ListingPage page, JsonDocument json) throws IOException {
        json.tally("total", page.listing().total());
        json.cells("objects", page, QueryJson::cell);
    }

    public static void matchFields(List<Match> matches, JsonDocument json) throws IOException {
        json.objects("matches", matches, (match, _) -> {
            json.text("kind", match.kind().label());
            json.text("name", match.name());
            json.number("bytes", match.bytes());
        });
    }

    static void cellOf(@Nullable Cell cell, JsonDocument json) throws IOException {
        if (cell != null) {
            json.object("cell", () -> cell(cell, json));
        }
    }

    public static void roots(List<RootRange> roots, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(roots, out, (_, json) -> json.objects("roots", roots, QueryJson::root));
    }

    private static void cell(Cell cell, JsonDocument json) throws IOException {
        json.address("address", cell.address());
        json.number("size", cell.size());
        json.text("kind", cell.kind());
        json.text("state", cell.state().label());
        json.text("type", cell.type());
        json.number("retained_bytes", cell.retainedBytes());
    }

    private static void root(RootRange root, JsonDocument json) throws IOException {
        json.address("start", root.start());
        json.address("end", root.end());
        json.text("kind", root.kind());
        json.text("name", root.name());
        json.flag("scanned", root.scanned());
        json.number("pointers", root.pointers());
        json.tally("alone", root.alone());
    }
}
