package dev.gclens.reports.json;

import dev.gclens.analyzer.result.Change;
import dev.gclens.analyzer.result.Difference;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.reports.DiffReport;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;

/** What changed between two snapshots. */
public final class DiffJson {
    private DiffJson() {}

    public static void write(DiffReport report, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(report, out, DiffJson::fields);
    }

    public static void fields(DiffReport report, JsonDocument json) throws IOException {
        Difference difference = report.difference();
        json.text("verdict", report.verdict().label());
        json.text("old", report.older());
        json.text("new", report.newer());
        json.number("max_growth_bytes", report.maxGrowth());
        json.texts("over_budget", report.excesses().stream().map(Change::name).toList());
        json.object("total", () -> change(difference.total(), json));
        json.objects("containers", difference.containers(), (container, _) -> {
            change(container.change(), json);
            json.objects("paths", container.paths(), DiffJson::change);
        });
        json.objects("types", difference.types(), DiffJson::change);
        json.objects("owners", difference.owners(), DiffJson::owner);
        json.texts("limits", difference.limits().stream().map(Limit::text).toList());
    }

    private static void change(Change change, JsonDocument json) throws IOException {
        json.text("name", change.name());
        json.tally("before", change.before());
        json.tally("after", change.after());
        json.number("grown_bytes", change.grownBytes());
    }

    private static void owner(Difference.Owner owner, JsonDocument json) throws IOException {
        json.text("name", owner.name());
        json.number("mapped_bytes_before", owner.mappedBefore());
        json.number("mapped_bytes_after", owner.mappedAfter());
        json.number("resident_bytes_before", owner.residentBefore());
        json.number("resident_bytes_after", owner.residentAfter());
    }
}
