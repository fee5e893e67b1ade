package dev.gclens.reports.json;

import dev.gclens.analyzer.result.Inspection;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The answer of {@code show}. */
public final class InspectionJson {

    private InspectionJson() {}

    public static void write(Inspection inspection, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(inspection, out, InspectionJson::fields);
    }

    public static void fields(Inspection inspection, JsonDocument json) throws IOException {
        json.text("name", inspection.name());
        json.address("address", inspection.address());
        json.number("size", inspection.size());
        json.text("description", inspection.description());
        QueryJson.cellOf(inspection.cell(), json);
        link("retainer", inspection.retainer(), json);
        json.objects("site", inspection.site(), FindingJson::call);
        json.objects("fields", inspection.fields(), InspectionJson::field);
        json.number("next_offset", inspection.next());
        json.objects("contents", inspection.contents(), (row, _) -> {
            json.number("offset", row.offset());
            json.text("hex", row.hex());
            json.text("text", row.text());
        });
        json.objects("referrers", inspection.referrers(), (referrer, _) -> {
            json.address("address", referrer.address());
            json.text("name", referrer.name());
            link("holder", referrer.holder(), json);
            json.text("remark", referrer.remark());
        });
        json.number("referrer_count", inspection.referrerCount());
    }

    private static void field(Inspection.Field field, JsonDocument json) throws IOException {
        json.number("offset", field.offset());
        json.number("size", field.size());
        json.text("name", field.name());
        json.text("type", field.type());
        link("target", field.target(), json);
        json.number("retained_bytes", field.retainedBytes());
        json.text("value", field.value());
        json.text("remark", field.remark());
    }

    private static void link(String name, Inspection.@Nullable Link link, JsonDocument json) throws IOException {
        if (link != null) {
            json.object(name, () -> {
                json.address("address", link.address());
                json.text("description", link.description());
            });
        }
    }
}
