package dev.gclens.reports.json;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.reports.Results;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class SarifTest {
    @Test
    void meetsTheSchemaOfTheStandard() throws IOException {
        try (InputStream schema = SarifTest.class.getResourceAsStream("/schema/sarif-schema-2.1.0.json")) {
            String sarif = Results.render(Sarif::write, Results.gate(Results.HOSTILE));
            assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                            .getSchema(schema)
                            .validate(sarif, InputFormat.JSON))
                    .isEmpty();
        }
    }

    @Test
    void givesEachResultAFileAndALine() {
        JsonNode results = results(Results.gate("list"));
        assertThat(results.findValuesAsString("ruleId"))
                .containsExactly("budget", "budget", "invisible-pointer", "false-retention");
        assertThat(results.at("/2/locations/0/physicalLocation").toString())
                .isEqualTo(
                        "{\"artifactLocation\":{\"uri\":\"file:///src/my%20app/list.zig\"},\"region\":{\"startLine\":14}}");
        assertThat(results.at("/2/codeFlows/0/threadFlows/0/locations").size()).isEqualTo(4);
        assertThat(results.at("/3/locations/0/physicalLocation/artifactLocation/uri")
                        .asString())
                .isEqualTo("list");
    }

    @Test
    void aSourceInTheCheckoutIsRelative() {
        assertThat(Sarif.uri("/src/app/build/../lib/a b.c", Path.of("/src/app")))
                .isEqualTo("lib/a%20b.c");
        assertThat(Sarif.uri("/src/apple/a.c", Path.of("/src/app"))).isEqualTo("file:///src/apple/a.c");
    }

    @Test
    void aNameMakesNoLinkOrPlaceholder() {
        assertThat(results(Results.gate("{0}[x](y)")).at("/3/message/text").asString())
                .contains("{{0}}[x] (y)");
    }

    private static JsonNode results(GateReport report) {
        return JsonMapper.shared()
                .readTree(Results.render(Sarif::write, report))
                .at("/runs/0/results");
    }
}
