package dev.gclens.reports.text;

import static dev.gclens.analyzer.result.Quantities.bytes;
import static dev.gclens.analyzer.result.Quantities.count;

import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.CollectorSummary;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Tally;
import java.util.List;
import java.util.OptionalLong;

/** The figures of the collector, the process and the heap. */
final class FiguresText {
    private static final int USUAL_ROWS = 10;

    private FiguresText() {}

    static void collector(Analysis analysis, Page page) {
        CheckResult check = analysis.check();
        CollectorSummary collector = check.collector();
        page.heading("Collector");
        figure("program", check.program() + " (" + check.architecture() + ")", page);
        figure("backend", (collector.name() + " " + collector.version()).strip(), page);
        figure("runtime", collector.runtime(), page);
        figure("settings", String.join(", ", collector.settings()), page);
        figure("phase", collector.phase(), page);
        collector.collections().ifPresent(number -> figure("collections", count(number), page));
        collector.bytesSinceCollection().ifPresent(since -> figure("allocated", allocated(since, collector), page));
        collector.figures().forEach(figure -> figure(figure.name(), figure.description(), page));
        long resident = 0;
        for (Analysis.Owner owner : analysis.owners()) {
            resident += owner.residentBytes().orElse(0);
        }
        long live = check.heap().reachable().bytes();
        if (resident > 0) {
            long tenths = Math.round(10.0 * resident / live);
            String ratio = live == 0 ? "" : ", " + count(tenths / 10) + "." + tenths % 10 + " times the live bytes";
            figure("resident", bytes(resident) + " of writable memory" + ratio, page);
        }
    }

    private static String allocated(long since, CollectorSummary collector) {
        long threshold = collector.collectionThreshold().orElse(0);
        String nearness =
                ", " + Table.share(since, threshold) + " of the " + bytes(threshold) + " that starts the next";
        return bytes(since) + " since the last collection" + (threshold > 0 ? nearness : "");
    }

    private static void figure(String name, String value, Page page) {
        if (!value.isEmpty()) {
            page.paragraph(Colour.FAINT, "  " + name + " ".repeat(13 - name.length()), value);
        }
    }

    static void owners(List<Analysis.Owner> owners, Page page) {
        if (owners.isEmpty()) {
            return;
        }
        boolean resident =
                owners.stream().anyMatch(owner -> owner.residentBytes().isPresent());
        Table table = new Table("lrr", "owner", "mapped", resident ? "resident" : "");
        for (Analysis.Owner owner : owners) {
            OptionalLong known = owner.residentBytes();
            table.row(owner.name(), bytes(owner.mappedBytes()), known.isPresent() ? bytes(known.getAsLong()) : "");
        }
        page.heading("Writable memory by owner");
        table.addTo(page);
    }

    static void heap(HeapFigures heap, Page page) {
        Table table = new Table("lrrr", "part", "bytes", "share", "objects");
        part(table, heap, "live", heap.reachable());
        part(table, heap, "possibly live", heap.possible());
        part(table, heap, "garbage", heap.unreachable());
        part(table, heap, "internal", heap.internal());
        part(table, heap, "free", heap.freeBytes(), "");
        part(table, heap, "unmapped", heap.unmappedBytes(), "");
        part(table, heap, "black-listed", heap.blackListedBytes(), "");
        page.heading("Heap: " + bytes(heap.sizeBytes()));
        table.addTo(page);
    }

    private static void part(Table table, HeapFigures heap, String name, Tally tally) {
        part(table, heap, name, tally.bytes(), count(tally.objects()));
    }

    private static void part(Table table, HeapFigures heap, String name, long size, String objects) {
        if (size > 0) {
            table.row(name, bytes(size), Table.share(size, heap.sizeBytes()), objects);
        }
    }

    static void histogram(String title, String noun, List<Analysis.HistogramRow> rows, Page page) {
        if (rows.isEmpty()) {
            return;
        }
        Table table = new Table("rrrrrl", "live", "objects", "garbage", "objects", "cell", noun);
        List<Analysis.HistogramRow> shown = page.head(rows, USUAL_ROWS);
        for (Analysis.HistogramRow row : shown) {
            table.row(
                    bytes(row.reachable().bytes()),
                    count(row.reachable().objects()),
                    bytes(row.unreachable().bytes()),
                    count(row.unreachable().objects()),
                    row.cellSize() == 0 ? "mixed" : count(row.cellSize()),
                    row.name());
        }
        page.heading(title);
        table.addTo(page);
        page.cutNote(rows.size() - shown.size(), "row");
    }
}
