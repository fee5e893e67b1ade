package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.analyzer.watch.WatchedProgram.LiveBytes;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WatchTest {
    /** Without debug information, which would only make each check slower. */
    private static Program lifetimes() {
        return Program.of(Program.source("watch/lifetimes.c")).flags("-g0");
    }

    private static WatchResult run(Object... words) {
        return Watching.DEFAULT.run(words);
    }

    private static WatchedProgram watch(Object... words) {
        return Watching.DEFAULT.watch(words);
    }

    private static Finding onlyError(WatchedProgram program) {
        List<Finding> errors = Watching.errors(program);
        assertThat(errors).hasSize(1);
        assertThat(errors.getFirst().rule()).isEqualTo(Rule.INVISIBLE_POINTER);
        assertThat(errors.getFirst().cause()).isEqualTo(Cause.MMAP);
        return errors.getFirst();
    }

    @Test
    void namesASmallVectorThatOnlyMainHeldAndThatWasJustCopied() {
        Path program = Program.of("vector.cpp", """
                #include <gc.h>
                #include <vector>
                struct Owner { std::vector<long *> numbers; };
                int main() {
                    GC_INIT();
                    Owner *owner = new (GC_MALLOC(sizeof(Owner))) Owner;
                    for (int i = 0; i < 30; i++) owner->numbers.push_back((long *)GC_MALLOC(200));
                }
                """).build();

        Finding worst = watch(program).result().findings().getFirst();

        assertThat(worst.severity()).isEqualTo(Severity.ERROR);
        assertThat(worst.holder().name()).contains("owner->numbers");
        assertThat(worst.stake().objects()).isGreaterThanOrEqualTo(15);
    }

    @Test
    void aShortTestFailsWithTheSameFingerprintEveryTime() {
        Path program = lifetimes().build();

        assertThat(Stream.generate(() -> onlyError(watch(program, "hidden")).fingerprint())
                        .limit(10)
                        .distinct())
                .hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"hidden-late", "hidden-in-child", "collected"})
    void hiddenPointersAreFound(String scenario) {
        assertThat(onlyError(watch(lifetimes().build(), scenario)).stake().objects())
                .isBetween(3900L, 4000L);
    }

    @ParameterizedTest
    @MethodSource("dev.gclens.fixtures.Libgc#all")
    void aCollectionIsCheckedBeforeItsSweep(Libgc libgc) {
        assumeTrue(libgc.hasThreads() && libgc.pointerMask().equals(Libgc.SYSTEM.pointerMask()));

        WatchedProgram program = watch(lifetimes().with(libgc).build(), "collected");

        onlyError(program);
        assertThat(program.collectionsChecked())
                .isEqualTo(program.collections())
                .isGreaterThanOrEqualTo(3);
    }

    @Test
    void aStaticStrippedProgramIsChecked() {
        Path program =
                lifetimes().with(Libgc.SYSTEM_STATIC).flags("-static", "-s").build();

        onlyError(watch(program, "hidden"));
        assertThat(watch(program, "rooted").result().verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void a32BitProgramIsChecked() {
        Path program =
                lifetimes().and(Program.source("high-heap.c")).with(Libgc.I386).build();

        assertThat(onlyError(watch(program, "collected")).stake().objects()).isBetween(3900L, 4000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"rooted", "left-behind", "workers", "busy"})
    void teardownIsNoFault(String scenario) {
        assertThat(watch(lifetimes().build(), scenario).result().verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void incrementalModeGetsItsFaults() {
        WatchedProgram program = watch(
                "env",
                "GC_ENABLE_INCREMENTAL=1",
                "GC_USE_GETWRITEWATCH=0",
                lifetimes().build(),
                "busy");

        assertThat(program.result().verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void theOtherMomentsServeWithoutWatchpoints() {
        WatchedProgram program = Watching.WITHOUT_WATCHPOINTS.watch(lifetimes().build(), "hidden");

        onlyError(program);
        assertThat(program.checks()).doesNotContainKey(Moment.ALLOCATION);
        for (String correct : List.of("rooted", "left-behind", "workers", "busy", "own-callback")) {
            assertThat(Watching.WITHOUT_WATCHPOINTS
                            .watch(lifetimes().build(), correct)
                            .result()
                            .verdict())
                    .as(correct)
                    .isEqualTo(Verdict.PASS);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.gclens.fixtures.Libgc#all")
    void withoutWatchpointsTheCallbackStopsEachCollection(Libgc libgc) {
        assumeTrue(libgc.hasThreads() && libgc.pointerMask().equals(Libgc.SYSTEM.pointerMask()));
        WatchedProgram program =
                Watching.WITHOUT_WATCHPOINTS.watch(lifetimes().with(libgc).build(), "one-of-many", "return");

        assertThat(onlyError(program).stake().objects()).isGreaterThan(3900);
        assertThat(program.collectionsChecked())
                .isEqualTo(program.collections())
                .isGreaterThan(170);
    }

    @Test
    void collectionsThatCannotBeStoppedPreventAPass() {
        Path program =
                lifetimes().with(Libgc.SYSTEM_STATIC).flags("-static", "-s").build();

        CheckResult result =
                Watching.WITHOUT_WATCHPOINTS.watch(program, "growing", 5).result();

        assertThat(result.verdict()).isEqualTo(Verdict.INCOMPLETE);
        assertThat(result.limits()).anyMatch(limit -> limit.text().startsWith("5 collections of"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"handles-traps", "ignores-traps", "blocks-traps"})
    void sigtrapStaysAsTheProgramSetIt(String scenario) {
        assertThat(watch(lifetimes().build(), scenario).result().verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void aBudgetHoldsAtThePeakAndNamesWhatRetainsIt() {
        OptionalLong budget = OptionalLong.of(20 << 20);
        WatchResult result = new Watching(Options.DEFAULTS, false, true, true, budget)
                .run(lifetimes().build(), "peak");

        assertThat(new Gate(List.of(), Severity.ERROR, budget)
                        .judge(result.checked(), List.of())
                        .brokenBudgets())
                .singleElement()
                .asString()
                .contains("over the budget of 20 MiB", "at_peak", "retains the most, 32 MiB");
        assertThat(result.programs().getFirst().liveBytes())
                .extracting(LiveBytes::bytes)
                .anyMatch(bytes -> bytes >> 20 == 32);
    }

    @Test
    void eachCollectionIsScreenedUnlessFullChecksAreAskedFor() {
        Path program = lifetimes().build();

        WatchedProgram screened = watch(program, "growing", 500);
        assertThat(screened.collections()).isEqualTo(501);
        assertThat(screened.collectionsChecked()).isEqualTo(501);

        WatchedProgram all = Watching.EVERY_COLLECTION.watch(program, "growing", 40);
        assertThat(all.liveBytes())
                .extracting(LiveBytes::collection)
                .contains(2L, 20L, 41L)
                .isSorted();
        assertThat(all.liveBytes().getLast().bytes()).isBetween(40_000L, 60_000L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"return", "exec", "kill"})
    void aFaultOfOneCollectionAmongManyIsFoundHoweverTheProcessEnds(String ending) {
        WatchedProgram program =
                watch("sh", "-c", "$0 one-of-many $1; true", lifetimes().build(), ending);
        assertThat(onlyError(program).stake().objects()).isGreaterThan(3900);
    }

    @ParameterizedTest
    @ValueSource(strings = {"disabled", "polled", "shared", "signal-stack"})
    void whatOnlyALiveProcessShowsClearsIt(String scenario) {
        CheckResult result = watch(lifetimes().build(), scenario).result();
        assertThat(result.findings()).allMatch(finding -> finding.severity() == Severity.NOTE);
        assertThat(result.limits()).noneMatch(Limit::blocksVerdict);
    }

    @Test
    void aProcessThatOutlivesTheCommandPreventsAPass(@TempDir Path folder) throws IOException {
        Path fifo = folder.resolve("fifo");
        Command.of("mkfifo", fifo).output();
        WatchResult result = run(lifetimes().build(), "outlived", fifo);
        Files.newOutputStream(fifo).close();
        assertThat(result.limits()).singleElement().matches(Limit::blocksVerdict);
    }

    @Test
    void aCrashIsChecked() {
        WatchResult result =
                run("sh", "-c", "ulimit -c 0; exec $0 crash", lifetimes().build());

        assertThat(result.signal()).isEqualTo("SIGSEGV");
        assertThat(result.programs().getFirst().result().crash().faultAddress()).hasValue(8);
    }

    @Test
    void aCollectorThatIsLinkedButNeverStartedIsNoPass() {
        Path program = Program.of("idle.c", """
                        #include <gc.h>
                        int main(int argc, char **argv) { return argc > 1 && GC_malloc(**argv); }
                        """).build();

        WatchResult result = run(program);

        assertThat(result.programs()).isEmpty();
        assertThat(result.limits()).extracting(Limit::blocksVerdict).containsExactly(true);
    }
}
