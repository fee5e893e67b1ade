package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Inspection;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.Addresses;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Collectors;

/** The answer of {@code show}. */
public final class InspectionText {

    private InspectionText() {}

    public static void write(Inspection inspection, OutputStream out, Presentation presentation) throws IOException {
        Page page = new Page(presentation);
        String name = inspection.name().isEmpty() ? "" : inspection.name() + " at ";
        page.heading(name + Addresses.hex(inspection.address()) + ": " + inspection.description());
        facts(inspection, page);
        fields(inspection, page);
        contents(inspection.contents(), page);
        referrers(inspection, page);
        page.writeTo(out);
    }

    private static void facts(Inspection inspection, Page page) {
        Cell cell = inspection.cell();
        if (cell != null) {
            page.paragraph(Colour.BOLD, "  state: ", cell.state().label() + ", of the kind " + cell.kind());
            if (cell.retainedBytes().orElse(0) > 0) {
                page.paragraph(
                        Colour.BOLD,
                        "  retains: ",
                        Quantities.bytes(cell.retainedBytes().getAsLong()));
            }
        }
        if (inspection.retainer() != null) {
            page.paragraph(Colour.BOLD, "  retained by: ", link(inspection.retainer()));
        }
        if (!inspection.site().isEmpty()) {
            page.paragraph(
                    Colour.BOLD,
                    "  allocated by: ",
                    inspection.site().stream().map(Call::toString).collect(Collectors.joining(", from ")));
        }
    }

    private static void fields(Inspection inspection, Page page) {
        boolean isTyped =
                inspection.fields().stream().anyMatch(field -> !field.type().isEmpty());
        Table table = new Table("rlrl", "offset", isTyped ? "field" : "", "retains", "value");
        for (Inspection.Field field : inspection.fields()) {
            String value = field.target() != null
                    ? "→ " + link(field.target())
                    : field.value().isEmpty()
                            ? Quantities.count(field.size(), "byte")
                                    + (field.type().isEmpty() ? " with no address" : "")
                            : field.value();
            table.row(
                    "+" + field.offset(),
                    field.name() + (field.name().isEmpty() || field.type().isEmpty() ? "" : ": ") + field.type(),
                    field.retainedBytes() == 0 ? "" : Quantities.bytes(field.retainedBytes()),
                    value + remark(field.remark()));
        }
        page.heading("Fields");
        table.addTo(page);
        inspection
                .next()
                .ifPresent(next -> page.add(
                                Colour.FAINT,
                                "  … and " + Quantities.bytes(inspection.size() - next) + " more (--from " + next
                                        + " goes on)")
                        .line(""));
    }

    private static void contents(List<Inspection.Bytes> rows, Page page) {
        if (!rows.isEmpty()) {
            Table table = new Table("rll", "offset", "bytes", "text");
            rows.forEach(row -> table.row("+" + row.offset(), row.hex(), row.text()));
            page.heading("Contents");
            table.addTo(page);
        }
    }

    private static void referrers(Inspection inspection, Page page) {
        long count = inspection.referrerCount();
        page.heading(
                count == 0
                        ? "No word points to it"
                        : Quantities.count(count, "word") + (count == 1 ? " points" : " point") + " to it");
        if (count > 0) {
            Table table = new Table("ll", "word", "in");
            inspection
                    .referrers()
                    .forEach(referrer ->
                            table.row(referrer.name(), link(referrer.holder()) + remark(referrer.remark())));
            table.addTo(page);
            page.cutNote(count - inspection.referrers().size(), "word");
        }
    }

    private static String link(Inspection.Link link) {
        return (link.address() == 0 ? "" : Addresses.hex(link.address()) + " ") + link.description();
    }

    private static String remark(String remark) {
        return remark.isEmpty() ? "" : "   ← " + remark;
    }
}
