package dev.gclens.reports.text;

import static dev.gclens.analyzer.result.Quantities.bytes;
import static dev.gclens.analyzer.result.Quantities.count;

import dev.gclens.analyzer.result.Change;
import dev.gclens.analyzer.result.Difference;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.reports.DiffReport;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Comparator;
import java.util.List;

/** What grew between two snapshots: the verdict, then by container, by type and by owner. */
public final class DiffText {
    private static final int USUAL_ROWS = 10;
    private static final int USUAL_PATHS = 3;

    private DiffText() {}

    public static void write(DiffReport report, OutputStream out, Presentation presentation) throws IOException {
        Page page = new Page(presentation);
        Difference difference = report.difference();
        page.add(Colour.of(report.verdict()), lead(report))
                .add(Colour.BOLD, headline(report))
                .line("");
        Change total = difference.total();
        page.line("  old: " + total.before() + " reachable in " + report.older());
        page.line("  new: " + total.after() + " reachable in " + report.newer());
        containers("What grew", difference.containers(), 1, page);
        containers("What shrank", difference.containers().reversed(), -1, page);
        types(difference.types(), page);
        owners(difference.owners(), page);
        for (Limit limit : difference.limits()) {
            page.gap();
            page.paragraph(Colour.YELLOW, "limit: ", limit.text());
        }
        page.writeTo(out);
    }

    /** As in {@code fail: server->listeners grew by 2 MiB, and --max-growth allows 1 MiB}. */
    public static String summary(DiffReport report) {
        return lead(report) + headline(report);
    }

    private static String lead(DiffReport report) {
        return report.maxGrowth().isPresent() ? report.verdict().label() + ": " : "";
    }

    private static String headline(DiffReport report) {
        List<Change> excesses = report.excesses();
        if (!excesses.isEmpty()) {
            return sentence(excesses.getFirst()) + ", and --max-growth allows "
                    + bytes(report.maxGrowth().orElseThrow());
        }
        Change total = report.difference().total();
        if (total.grownBytes() <= 0 || report.difference().containers().isEmpty()) {
            return sentence(total);
        }
        return sentence(total) + ", most of all through "
                + report.difference().containers().getFirst().change().name();
    }

    private static String sentence(Change change) {
        long grown = change.grownBytes();
        return change.name()
                + (grown == 0 ? " kept its size" : (grown > 0 ? " grew by " : " shrank by ") + bytes(Math.abs(grown)));
    }

    private static void containers(String title, List<Difference.Container> all, int sign, Page page) {
        List<Difference.Container> containers = all.stream()
                .filter(container -> Long.signum(container.change().grownBytes()) == sign)
                .toList();
        if (containers.isEmpty()) {
            return;
        }
        Table table = table("container");
        List<Difference.Container> shown = page.head(containers, USUAL_ROWS);
        for (Difference.Container container : shown) {
            row(table, container.change(), "");
            for (Change path :
                    page.head(sign > 0 ? container.paths() : container.paths().reversed(), USUAL_PATHS)) {
                row(table, path, "└─ ");
            }
        }
        page.heading(title);
        table.addTo(page);
        page.cutNote(containers.size() - shown.size(), "container");
    }

    private static void types(List<Change> types, Page page) {
        if (types.isEmpty()) {
            return;
        }
        Table table = table("type");
        List<Change> shown = page.head(
                types.stream()
                        .sorted(Comparator.comparingLong(type -> -Math.abs(type.grownBytes())))
                        .toList(),
                USUAL_ROWS);
        shown.forEach(type -> row(table, type, ""));
        page.heading("By type");
        table.addTo(page);
        page.cutNote(types.size() - shown.size(), "type");
    }

    private static void owners(List<Difference.Owner> owners, Page page) {
        boolean resident =
                owners.stream().anyMatch(owner -> owner.residentAfter().isPresent());
        Table table = new Table("rrrl", "change", "old", "new", "owner");
        for (Difference.Owner owner : owners) {
            long before = owner.residentBefore().orElse(owner.mappedBefore());
            long after = owner.residentAfter().orElse(owner.mappedAfter());
            table.row(plus(after - before) + bytes(after - before), bytes(before), bytes(after), owner.name());
        }
        page.heading((resident ? "Resident" : "Mapped") + " writable memory by owner");
        table.addTo(page);
    }

    private static Table table(String noun) {
        return new Table("rrrrl", "change", "objects", "old", "new", noun);
    }

    private static void row(Table table, Change change, String lead) {
        table.row(
                plus(change.grownBytes()) + bytes(change.grownBytes()),
                plus(change.grownObjects()) + count(change.grownObjects()),
                bytes(change.before().bytes()),
                bytes(change.after().bytes()),
                lead + change.name());
    }

    private static String plus(long number) {
        return number > 0 ? "+" : "";
    }
}
