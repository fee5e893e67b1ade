package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Match;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.oracle.RealProgram;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs that were not written for gclens raise no false alarm, and a real fault in one is caught. */
class RealProgramTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void passesACorrectProgram(RealProgram program) {
        CheckResult result = check(program.dump(directory));
        // Nix has one small chunk that no word of the process points to.
        assertThat(result.findings())
                .filteredOn(finding -> finding.severity() != Severity.NOTE)
                .filteredOn(finding -> program != RealProgram.NIX || finding.cause() != Cause.NATIVE)
                .extracting(finding ->
                        finding.cause().label() + " " + finding.holder().name() + ": " + finding.message())
                .isEmpty();
        assertThat(result.verdict()).as("%s", result.limits()).isEqualTo(Verdict.PASS);
    }

    @Test
    void catchesACrystalProgramThatHandsItsOnlyPointersToC() {
        List<Finding> findings =
                check(RealProgram.CRYSTAL.dump(directory, "lose")).findings();
        assertThat(findings)
                .filteredOn(finding -> finding.severity() == Severity.ERROR)
                .singleElement()
                .satisfies(finding -> {
                    assertThat(finding.rule().label()).isEqualTo("invisible-pointer");
                    assertThat(finding.cause().label()).isEqualTo("malloc");
                    // A stale slot in a live frame may keep the last list or two.
                    assertThat(finding.stake().objects()).isBetween(980L, 1000L);
                });
    }

    @ParameterizedTest
    @CsvSource({"GUILE, table", "GUILE_2_2, table", "ECL, *TABLE*"})
    void namesTheVariableThatHoldsTheData(RealProgram program, String variable) {
        try (Snapshot snapshot = Snapshot.open(program.dump(directory), Options.DEFAULTS)) {
            assertThat(snapshot.analyze().retainers().stream().flatMap(RealProgramTest::andBelow))
                    .filteredOn(retainer -> retainer.field().equals(variable))
                    .singleElement()
                    .matches(retainer -> retainer.retained().bytes() > 1 << 20);
            assertThat(snapshot.show(variable).description()).contains(variable);
            assertThat(snapshot.why(variable).address())
                    .isEqualTo(snapshot.show(variable).address());
            assertThat(snapshot.search(variable))
                    .extracting(Match::kind)
                    .contains(Match.Kind.OBJECT, Match.Kind.VARIABLE);
        }
    }

    private static Stream<Retainer> andBelow(Retainer retainer) {
        return Stream.concat(Stream.of(retainer), retainer.children().stream().flatMap(RealProgramTest::andBelow));
    }

    @Test
    void namesCrystalsClassesAndCountsItsFibersAsStacks() {
        try (Snapshot snapshot = Snapshot.open(RealProgram.CRYSTAL.dump(directory), Options.DEFAULTS)) {
            Analysis analysis = snapshot.analyze();

            assertThat(analysis.types())
                    .filteredOn(row -> row.name().equals("Node"))
                    .singleElement()
                    .matches(row -> row.reachable().objects() > 39_000);
            assertThat(analysis.owners())
                    .filteredOn(owner -> owner.name().equals("collector"))
                    .singleElement()
                    .matches(owner -> owner.mappedBytes() < 100 << 20);
        }
    }

    private static CheckResult check(Path core) {
        try (Snapshot snapshot = Snapshot.open(core, Options.DEFAULTS)) {
            return snapshot.check();
        }
    }
}
