package dev.gclens.reports;

import static dev.gclens.reports.Results.HOSTILE;
import static dev.gclens.reports.Results.render;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.reports.csv.CsvListing;
import dev.gclens.reports.dot.DotGraph;
import dev.gclens.reports.json.AnalysisJson;
import dev.gclens.reports.json.DiffJson;
import dev.gclens.reports.json.HeapSnapshot;
import dev.gclens.reports.json.QueryJson;
import dev.gclens.reports.json.Sarif;
import dev.gclens.reports.junit.JunitXml;
import dev.gclens.reports.profile.FoldedStacks;
import dev.gclens.reports.profile.Stacks;
import dev.gclens.reports.text.AnalysisText;
import dev.gclens.reports.text.CellsText;
import dev.gclens.reports.text.DiffText;
import dev.gclens.reports.text.ExplanationText;
import dev.gclens.reports.text.GateText;
import dev.gclens.reports.text.InspectionText;
import dev.gclens.reports.text.RootsText;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class UntrustedTextTest {
    static Stream<Function<String, String>> reports() {
        return Stream.of(
                name -> render(GateText::write, Results.gate(name)),
                name -> render(AnalysisText::write, Results.analysis(name)),
                name -> render(ExplanationText::write, Results.explanation(name)),
                name -> render(CellsText::write, Results.cells(name)),
                name -> render(InspectionText::write, Results.inspection(name)),
                name -> render(RootsText::write, Results.roots(name)),
                name -> render(CsvListing::cells, Results.cells(name)),
                name -> render(CsvListing::roots, Results.roots(name)),
                name -> render(AnalysisJson::write, Results.analysis(name)),
                name -> render(QueryJson::cells, Results.cells(name)),
                name -> render(DiffText::write, Results.diff(name)),
                name -> render(DiffJson::write, Results.diff(name)),
                name -> render(FoldedStacks::write, Stacks.ofPaths(Results.profile(name, 1))),
                name -> render(HeapSnapshot::write, Results.graph(name)),
                name -> render(Sarif::write, Results.gate(name)),
                name -> render(JunitXml::write, Results.gate(name)),
                name -> render(DotGraph::findings, Results.gate(name)));
    }

    @ParameterizedTest
    @MethodSource("reports")
    void noNameCanControlATerminalOrStartALine(Function<String, String> report) {
        assertThat(report.apply(HOSTILE)).contains("cmd").doesNotContainPattern("[\\p{Cc}\\p{Cf}&&[^\\n]]");
        assertThat(report.apply("a\nforged")).contains("forged").doesNotContain("\nforged");
    }

    @Test
    void aNameIsOneFrameOfAFoldedStack() {
        assertThat(render(FoldedStacks::write, Stacks.ofPaths(Results.profile("a;b", 1))))
                .isEqualTo("a,b;->listeners;a,b 32\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        Node        | Node
        =1+1        | '=1+1
        ` @sum(A1)` | ' @sum(A1)
        -x          | '-x
        Map<K, "V"> | "Map<K, ""V"">"
        a;=1        | "a;=1"
        """)
    void aCsvFieldIsNeverAFormula(String text, String field) {
        assertThat(CsvListing.field(text)).isEqualTo(field);
    }
}
