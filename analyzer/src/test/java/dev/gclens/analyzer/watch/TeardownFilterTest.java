package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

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
import dev.gclens.image.Range;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TeardownFilterTest {
    private static final Finding HIDDEN = finding(Rule.INVISIBLE_POINTER, 10);
    private static final Finding DANGLING = finding(Rule.DANGLING_POINTER, 10);

    private static final List<Range> HOLDER = List.of(new Range(0x1000, 0x2000));

    private final History history = new History("tests");

    private static Finding finding(Rule rule, int objects) {
        Finding.Holder holder =
                new Finding.Holder(0x1000, "table", null, Finding.Owner.GLOBAL, Map.of(0x1000L, 0x9000L));
        Tally stake = new Tally(objects, 16L * objects);
        return new Finding(
                rule,
                Cause.MMAP,
                Severity.ERROR,
                Confidence.LIKELY,
                stake,
                new Fingerprint(rule.label(), Set.of()),
                "",
                "",
                List.of(),
                "",
                holder,
                List.of(),
                List.of());
    }

    private static CheckResult result(long allocated, Finding... findings) {
        CollectorSummary collector = new CollectorSummary(
                "bdwgc",
                "",
                "",
                List.of(),
                "idle",
                OptionalLong.of(1),
                OptionalLong.of(allocated),
                OptionalLong.empty(),
                List.of());
        HeapFigures heap = new HeapFigures(0, Tally.NONE, Tally.NONE, Tally.NONE, Tally.NONE, 0, 0, 0);
        return new CheckResult("tests", "x86-64", null, collector, heap, List.of(findings), List.of(), List.of());
    }

    private List<Finding> check(Moment moment, long allocated, Finding... findings) {
        return history.add(new Circumstances(moment, List.of(), true), result(allocated, findings), _ -> false);
    }

    private WatchedProgram merged() {
        return Merge.of(List.of(history));
    }

    @ParameterizedTest
    @EnumSource(names = {"COLLECTION", "ALLOCATION", "CRASH"})
    void aFindingCountsWhileTheProgramIsAtWork(Moment moment) {
        assertThat(check(moment, 0, HIDDEN)).containsExactly(HIDDEN);
    }

    @ParameterizedTest
    @EnumSource(names = {"UNMAP", "THREAD_EXIT", "EXIT"})
    void lettingGoIsNoFaultHoweverOftenItIsSeen(Moment moment) {
        check(moment, 100, HIDDEN);
        check(moment, 200, HIDDEN);

        assertThat(merged().result().findings()).isEmpty();
        assertThat(merged().teardown()).containsExactly(HIDDEN);
    }

    @ParameterizedTest
    @EnumSource(names = {"TIMER", "MAPPING"})
    void aFindingThatOutlastsAnAllocationCounts(Moment moment) {
        assertThat(check(moment, 100, HIDDEN)).isEmpty();
        assertThat(check(Moment.UNMAP, 100, HIDDEN)).isEmpty();
        assertThat(check(Moment.EXIT, 116, HIDDEN)).containsExactly(HIDDEN);
    }

    @Test
    void aCheckWithoutTheFindingClearsTheSuspicion() {
        check(Moment.TIMER, 100, HIDDEN);
        check(Moment.ALLOCATION, 200);

        assertThat(check(Moment.TIMER, 300, HIDDEN)).isEmpty();
    }

    @Test
    void oneThreadMayUnmapWhileAnotherAllocates() {
        List<Finding> counted =
                history.add(new Circumstances(Moment.ALLOCATION, HOLDER, true), result(0, HIDDEN), _ -> false);

        assertThat(counted).isEmpty();
    }

    @Test
    void withoutWatchpointsAnUnmappedHolderCountsIfThereWasAllocation() {
        Circumstances unmapping = new Circumstances(Moment.UNMAP, HOLDER, false);
        check(Moment.MAPPING, 100);

        assertThat(history.add(unmapping, result(100, HIDDEN), _ -> false)).isEmpty();
        assertThat(history.add(unmapping, result(150, HIDDEN), _ -> true)).isEmpty();
        assertThat(history.add(unmapping, result(200, HIDDEN), _ -> false)).containsExactly(HIDDEN);
    }

    @Test
    void aDanglingPointerCountsEvenAtExitButNotAsAThreadEnds() {
        assertThat(check(Moment.THREAD_EXIT, 0, DANGLING)).isEmpty();
        check(Moment.EXIT, 0, DANGLING);

        assertThat(merged().result().findings()).containsExactly(DANGLING);
    }

    @Test
    void oneMistakeIsReportedOnceAtItsLargest() {
        Finding grown = finding(Rule.INVISIBLE_POINTER, 4000);
        check(Moment.ALLOCATION, 100, HIDDEN);
        check(Moment.UNMAP, 200, grown);
        check(Moment.EXIT, 0, DANGLING);

        assertThat(merged().result().findings())
                .extracting(Finding::rule, Finding::stake)
                .containsExactly(tuple(grown.rule(), grown.stake()));
        assertThat(merged().teardown()).isEmpty();
    }

    @Test
    void teardownIsNotPresumedOfACollectorThatWasNoticedLate() {
        history.noticedLate();
        check(Moment.MAPPING, 0);
        assertThat(merged().result().limits()).extracting(Limit::blocksVerdict).containsExactly(false);

        check(Moment.EXIT, 0, HIDDEN);
        assertThat(merged().result().limits()).extracting(Limit::blocksVerdict).containsExactly(true);
    }

    @Test
    void onlyAFailureAtTheEndPreventsAPass() {
        check(Moment.COLLECTION, 0);
        history.coverage().failed(Moment.TIMER, "one of its threads would not stop");
        assertThat(merged().result().limits()).extracting(Limit::blocksVerdict).containsExactly(false);

        history.coverage().failed(Moment.EXIT, "it was killed");
        assertThat(merged().result().limits()).extracting(Limit::blocksVerdict).containsExactly(true);
    }
}
