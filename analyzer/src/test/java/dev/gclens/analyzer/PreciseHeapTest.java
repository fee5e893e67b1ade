package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PreciseHeapTest {
    @TempDir
    Path directory;

    @Test
    void answersTheThreeQuestions() throws IOException {
        CheckResult result = Summaries.check(PreciseHeap.write(directory, PreciseHeap.MANIFEST));
        assertThat(Summaries.findings(result))
                .containsExactlyInAnyOrder("error unmanaged 2 64", "error unpinned 1 32", "error pinned 2 64");
        assertThat(result.findings())
                .extracting(finding -> finding.examples().getFirst())
                .containsExactlyInAnyOrder(0x10080L, 0x10040L, 0x100e0L);
        assertThat(result.findings())
                .allMatch(finding ->
                        finding.fix().contains("pin") && !finding.fix().contains("GC_"));
        assertThat(Summaries.figures(result))
                .isEqualTo(Map.of("pinned", 96L, "pins_only", 96L, "pinned_wild", 32L, "conservative", 64L));
        assertThat(result.limits()).isEmpty();
    }

    @Test
    void aCollectorThatDoesNotMoveNeedsNoPinOnALiveObject() throws IOException {
        Path manifest =
                PreciseHeap.write(directory, PreciseHeap.MANIFEST.replace("\"moving\": true", "\"moving\": false"));
        assertThat(Summaries.findings(Summaries.check(manifest)))
                .containsExactlyInAnyOrder("error unmanaged 2 64", "error pinned 2 64");
    }

    @Test
    void scansTheRootRangesWithoutTheExclusions() throws IOException {
        String roots = "\"roots\": [{\"start\": \"0x10500\", \"end\": \"0x10540\"}], ";
        String exclusions = "\"exclusions\": [{\"start\": \"0x10510\", \"end\": \"0x10518\"}], ";
        assertThat(findingsWith(roots)).containsExactly("error pinned 2 64");
        assertThat(findingsWith(roots + exclusions))
                .containsExactlyInAnyOrder("error unmanaged 2 64", "error pinned 2 64");
    }

    @Test
    void explainsByTheManifestsNames() throws IOException {
        try (Snapshot snapshot = Snapshot.open(PreciseHeap.write(directory, PreciseHeap.MANIFEST), Options.DEFAULTS)) {
            List<Step> path = snapshot.why("0x10040").path();
            assertThat(path.getFirst().label()).isEqualTo("main: pairs");
            assertThat(path).extracting(Step::detail).containsExactly("", "Vector, 64 bytes", "+8 in Pair, 32 bytes");
            assertThat(snapshot.why("main: pairs").retained()).isEqualTo(new Tally(2, 96));
        }
    }

    private List<String> findingsWith(String fields) throws IOException {
        return Summaries.findings(Summaries.check(
                PreciseHeap.write(directory, PreciseHeap.MANIFEST.replace("\"threads\"", fields + "\"threads\""))));
    }
}
