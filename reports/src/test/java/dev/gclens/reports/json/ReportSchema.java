package dev.gclens.reports.json;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.Unchecked;
import java.nio.file.Files;
import java.util.List;

/** The published schema of our JSON. It allows further fields; here they are refused, so that none goes undocumented. */
public final class ReportSchema {
    private ReportSchema() {}

    public static List<?> violations(String json) {
        String schema =
                Unchecked.io(() -> Files.readString(Tools.projectRoot().resolve("docs/schemas/report.schema.json")));
        return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                .getSchema(schema.replace("\"properties\":", "\"additionalProperties\": false, \"properties\":"))
                .validate(json, InputFormat.JSON);
    }
}
