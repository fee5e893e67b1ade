package dev.gclens.analyzer.gate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.CollectorSummary;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.result.Verdict;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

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

    @ParameterizedTest
    @ValueSource(strings = {"version-1.baseline", "version-2.baseline"})
    void readsEachVersionOfTheBaseline(String file) throws IOException {
        assertThat(judge(Baseline.read(SuppressionFileTest.STORED.resolve(file)), checked(List.of(), LOST, KEPT))
                        .findings())
                .isEmpty();
    }

    @Test
    void writesTheLatestVersionOfTheBaseline() {
        Checked both = checked(List.of(), LOST, KEPT);
        assertThat(SuppressionFileTest.STORED.resolve("version-2.baseline"))
                .hasContent(Baseline.text(judge(List.of(), both, both)));
    }

    @Test
    void anEntryOfVersionOneAcceptsOneMistakeInAnyNumberOfSnapshots() throws IOException {
        Finding known = finding(LOST.rule(), LOST.cause(), Severity.ERROR, "aa", LOST.fingerprint());
        Finding fresh = finding(LOST.rule(), LOST.cause(), Severity.ERROR, "bb", LOST.fingerprint());
        List<Suppression> baseline = Baseline.read(SuppressionFileTest.STORED.resolve("version-1.baseline"));
        assertThat(judge(baseline, checked(List.of(), known, fresh), checked(List.of(), known))
                        .findings())
                .extracting(GateReport.Located::finding)
                .containsExactly(fresh);
    }

    @Test
    void anAliasDoesNotTakeAnEntryFromTheMistakeThatItNames() {
        Finding other = finding(LOST.rule(), LOST.cause(), Severity.ERROR, "bb", LOST.fingerprint());
        List<Suppression> baseline = Baseline.parse("baseline", "fingerprint=" + LOST.fingerprint());
        assertThat(judge(baseline, checked(List.of(), other, LOST)).findings())
                .extracting(GateReport.Located::finding)
                .containsExactly(other);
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

    private static Finding finding(Rule rule, Cause cause, Severity severity, String fingerprint, String... aliases) {
        Finding.Holder holder = new Finding.Holder(0x1000, "main.zig: list.items[0..1000]", null);
        return new Finding(
                rule,
                cause,
                severity,
                Confidence.LIKELY,
                Tally.NONE,
                new Fingerprint(fingerprint, Set.of(aliases)),
                "",
                "",
                List.of(),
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
                "core",
                new CheckResult("a.out", "x86-64", null, collector, heap, List.of(findings), List.of(), limits));
    }
}
