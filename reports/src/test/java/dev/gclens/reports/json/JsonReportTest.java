package dev.gclens.reports.json;

import static dev.gclens.reports.Results.HOSTILE;
import static dev.gclens.reports.Results.render;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.fixtures.Tools;
import dev.gclens.reports.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class JsonReportTest {
    static Stream<String> documents() {
        return Stream.of(
                render(AnalysisJson::write, Results.analysis(HOSTILE)),
                render(GateJson::write, Results.gate(HOSTILE)),
                render(GateJson::write, Gate.DEFAULT.judge(List.of(), List.of(new Limit("no collector", true)))),
                render(QueryJson::explanation, Results.explanation(HOSTILE)),
                render(InspectionJson::write, Results.inspection(HOSTILE)),
                render(DiffJson::write, Results.diff(HOSTILE)),
                render(QueryJson::cells, Results.cells(HOSTILE)),
                render(QueryJson::roots, Results.roots(HOSTILE)));
    }

    @ParameterizedTest
    @MethodSource("documents")
    void meetsTheSchema(String json) {
        assertThat(ReportSchema.violations(json)).isEmpty();
        assertThat(ReportSchema.violations(json.replaceFirst("\"schema\"", "\"undocumented\": 0, \"schema\"")))
                .isNotEmpty();
    }

    @Test
    void namesArriveUnchanged() {
        JsonNode report = JsonMapper.shared().readTree(render(GateJson::write, Results.gate(HOSTILE)));
        assertThat(report.at("/findings/0/holder/name").asString()).isEqualTo(HOSTILE + ".items[0..1000]");
    }

    @Test
    void keepsEveryFieldOfSchemaOne() throws IOException {
        String stored = Files.readString(Tools.projectRoot().resolve("reports/src/test/resources/schema-1.json"));
        assertThat(ReportSchema.violations(stored)).isEmpty();
        assertHolds(
                JsonMapper.shared().readTree(render(AnalysisJson::write, Results.analysis("list"))),
                JsonMapper.shared().readTree(stored));
    }

    private static void assertHolds(JsonNode actual, JsonNode expected) {
        if (expected.isValueNode()) {
            assertThat(actual.toString()).isEqualTo(expected.toString());
        }
        expected.properties().forEach(field -> assertHolds(actual.path(field.getKey()), field.getValue()));
        for (int index = 0; expected.isArray() && index < expected.size(); index++) {
            assertHolds(actual.path(index), expected.get(index));
        }
    }

    @Test
    void aProfileFollowsTheSchema() {
        assertThat(ReportSchema.violations(Results.render(ProfileJson::write, Results.allocations("login"))))
                .isEmpty();
    }
}
