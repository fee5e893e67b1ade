package dev.gclens.reports.text;

import static dev.gclens.analyzer.result.Quantities.bytes;
import static dev.gclens.analyzer.result.Quantities.count;

import dev.gclens.analyzer.result.RootRange;
import dev.gclens.image.Range;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The ranges that the collector scans and those that it does not, the weightiest first. */
public final class RootsText {
    private static final Comparator<RootRange> LIGHTEST_FIRST =
            Comparator.comparingLong((RootRange root) -> root.alone().bytes()).thenComparingLong(RootRange::pointers);

    private RootsText() {}

    public static void write(List<RootRange> roots, OutputStream out, Presentation presentation) throws IOException {
        Page page = new Page(presentation);
        section("Scanned", "alone keeps", roots.stream().filter(RootRange::scanned), page);
        section("Writable, but not scanned", "alone points to", roots.stream().filter(root -> !root.scanned()), page);
        page.writeTo(out);
    }

    private static void section(String title, String aloneTitle, Stream<RootRange> ranges, Page page) {
        List<RootRange> sorted = ranges.sorted(LIGHTEST_FIRST.reversed()).toList();
        page.heading(title + ": " + count(sorted.size(), "range"));
        if (sorted.isEmpty()) {
            return;
        }
        Table table = new Table("lrrrll", "range", "size", "pointers", aloneTitle, "kind", "name");
        List<RootRange> shown = page.head(sorted, page.presentation().listingLimit());
        for (RootRange root : shown) {
            Range range = new Range(root.start(), root.end());
            String alone = root.alone().objects() == 0 ? "-" : root.alone().toString();
            table.row(
                    range.isEmpty() ? "-" : range.toString(),
                    range.isEmpty() ? "-" : bytes(range.length()),
                    count(root.pointers()),
                    alone,
                    root.kind(),
                    root.name());
        }
        table.addTo(page);
        page.cutNote(sorted.size() - shown.size(), "range");
    }
}
