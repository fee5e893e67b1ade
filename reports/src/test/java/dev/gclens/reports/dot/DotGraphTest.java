package dev.gclens.reports.dot;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.Tools;
import dev.gclens.reports.Printable;
import dev.gclens.reports.Results;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class DotGraphTest {
    @TempDir
    Path folder;

    @Test
    void graphvizDrawsTheWorstFindingWithItsFaultStandingOut() throws IOException {
        JsonNode graph = layOut(Results.render(DotGraph::findings, Results.gate("list")));
        assertThat(graph.get("edges").size()).isEqualTo(3);
        assertThat(graph.at("/edges/1/style").asString()).isEqualTo("dashed");
        assertThat(graph.at("/edges/1/label").asString()).contains("the collector does not scan this");
    }

    @Test
    void graphvizShowsANameAsItIs() throws IOException {
        JsonNode graph = layOut(Results.render(DotGraph::explanation, Results.explanation(Results.HOSTILE)));
        assertThat(graph.findValuesAsString("text")).contains(Printable.of(Results.HOSTILE) + " → 0x5000");
    }

    private JsonNode layOut(String dot) throws IOException {
        Outcome outcome = Command.of(
                        Tools.program("dot"), "-Tjson", Files.writeString(folder.resolve("graph.dot"), dot))
                .run();
        assertThat(outcome.errors()).doesNotContain("Error", "Warning");
        return JsonMapper.shared().readTree(outcome.output());
    }
}
