package dev.gclens.analyzer.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.CollectorSummary;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.result.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GateTest {
    private static final Finding LOST = finding(Rule.INVISIBLE_POINTER, Cause.MMAP, Severity.ERROR, "9f2c41d07ab3e655");
    private static final Finding KEPT =
            finding(Rule.FALSE_RETENTION, Cause.STALE_STACK, Severity.NOTE, "0123456789abcdef");
    private static final Limit BLIND = new Limit("cut short", true);

    @ParameterizedTest
    @CsvSource({
        "rule=invisible-pointer, PASS", "rule=leak, FAIL", "cause=mmap, PASS",
                "rule=invisible-pointer cause=malloc, FAIL",
        "holder=list.items, PASS", "holder=main*items[0, PASS", "holder=items*main, FAIL", "holder=l.st, FAIL",
        "fingerprint=9F2C41D07AB3E655, PASS", "fingerprint=9f2c, FAIL", "cause=mmap severity=warning, FAIL"
    })
    void anEntryAcceptsWhatMeetsAllItsConditions(String conditions, Verdict expected) {
        List<Suppression> entries = SuppressionFile.parse("s", conditions + " reason=x", "reason");
        GateReport report = judge(entries, checked(List.of(), LOST));
        assertThat(report.verdict()).isEqualTo(expected);
        assertThat(report.unused()).isEqualTo(expected == Verdict.PASS ? List.of() : entries);
    }

    @Test
    void anEntryIsUnusedOnlyIfNoResultNeedsIt() {
        List<Suppression> entries = SuppressionFile.parse(
                "s", "cause=mmap reason=a\ncause=stale-stack reason=b\nrule=leak reason=c", "reason");
        assertThat(judge(entries, checked(List.of(), LOST), checked(List.of(), KEPT))
                        .unused())
                .containsExactly(entries.get(2));
    }

    @Test
    void writesAndReadsVersionOneOfTheBaseline() throws IOException {
        Path stored = SuppressionFileTest.STORED.resolve("version-1.baseline");
        Checked both = checked(List.of(), LOST, KEPT);
        assertThat(Baseline.text(judge(List.of(), both, both))).isEqualTo(Files.readString(stored));
        assertThat(judge(Baseline.read(stored), both).findings()).isEmpty();
    }

    @Test
    void aBaselineDoesNotHideAFindingThatGotWorse() throws IOException {
        Finding worse = finding(KEPT.rule(), KEPT.cause(), Severity.ERROR, KEPT.fingerprint());
        List<Suppression> baseline = Baseline.read(SuppressionFileTest.STORED.resolve("version-1.baseline"));
        assertThat(judge(baseline, checked(List.of(), worse)).verdict()).isEqualTo(Verdict.FAIL);
    }

    @Test
    void neverPassesWhatItCouldNotSee() {
        Checked clean = checked(List.of());
        assertThat(judge(List.of()).verdict()).isEqualTo(Verdict.INCOMPLETE);
        assertThat(judge(List.of(), clean, checked(List.of(BLIND))).verdict()).isEqualTo(Verdict.INCOMPLETE);
        assertThat(Gate.DEFAULT.judge(List.of(clean), List.of(BLIND)).verdict()).isEqualTo(Verdict.INCOMPLETE);
        assertThat(judge(List.of(), checked(List.of(BLIND)), checked(List.of(), LOST))
                        .verdict())
                .isEqualTo(Verdict.FAIL);
    }

    @ParameterizedTest
    @CsvSource({"ERROR, 4096, PASS", "WARNING, 4096, PASS", "NOTE, 4096, FAIL", "ERROR, 4095, FAIL"})
    void failsOnTheChosenSeverityAndOverTheBudget(Severity failOn, long budget, Verdict expected) {
        Gate gate = new Gate(List.of(), failOn, OptionalLong.of(budget));
        assertThat(gate.judge(List.of(checked(List.of(), KEPT)), List.of()).verdict())
                .isEqualTo(expected);
    }

    private static GateReport judge(List<Suppression> entries, Checked... results) {
        return new Gate(entries, Severity.ERROR, OptionalLong.empty()).judge(List.of(results), List.of());
    }

    private static Finding finding(Rule rule, Cause cause, Severity severity, String fingerprint) {
        Finding.Holder holder = new Finding.Holder(0x1000, "main.zig: list.items[0..1000]", null);
        return new Finding(
                rule,
                cause,
                severity,
                Confidence.LIKELY,
                Tally.NONE,
                fingerprint,
                "",
                "",
                "",
                holder,
                List.of(),
                List.of());
    }

    private static Checked checked(List<Limit> limits, Finding... findings) {
        OptionalLong none = OptionalLong.empty();
        CollectorSummary collector =
                new CollectorSummary("bdwgc", "", "", List.of(), "idle", none, none, none, List.of());
        HeapFigures heap = new HeapFigures(4096, new Tally(1, 4096), Tally.NONE, Tally.NONE, Tally.NONE, 0, 0, 0);
        return new Checked(
                "core", new CheckResult("a.out", "x86-64", null, collector, heap, List.of(findings), limits));
    }
}
