package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a program does with a word after a collection settles what no snapshot could. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class UseTest {
    private static final Path SOURCE = Program.source("watch/uses.c");

    private static WatchedProgram watch(String flags, String scenarios) {
        Path program = Program.of(SOURCE).flags(flags.split(" ", -1)).build();
        return Watching.DEFAULT.watch(Stream.concat(Stream.of(program), Stream.of(scenarios.split(" ", -1)))
                .toArray());
    }

    @ParameterizedTest
    @CsvSource({
        "-O0, logged",
        "-O2 -s, logged",
        "-O0, printed",
        "-O2, printed",
        "-O0, dropped",
        "-O2 -s, dropped",
        "-O0, dropped cleared",
        "-O2 -s, in-chunk cleared",
        "-O0, unrooted",
        "-O2 -s, unrooted",
        "-O0, hooked",
        "-O2 -s, hooked",
        "-O0 -s, revived"
    })
    void aWordThatIsNeverFollowedPasses(String flags, String scenarios) {
        CheckResult result = watch(flags, scenarios).result();

        assertThat(result.verdict()).as("%s", result).isEqualTo(Verdict.PASS);
    }

    @ParameterizedTest
    @CsvSource({
        "-O0, boxed",
        "-O0, boxed-late",
        "-O2, boxed",
        "-O2 -s, boxed",
        "-O0, logged boxed",
        "-O2 -s, logged boxed",
        "-O2 -s, boxed logged",
        "-O0, dropped read",
        "-O2 -s, unrooted read",
        "-O0, dropped look-up",
        "-O2 -s, in-chunk look-up",
        "-O2 -s, in-cell look-up",
        "-O2 -s, hooked boxed"
    })
    void oneThatIsFollowedIsCertain(String flags, String scenarios) {
        assertThat(Watching.errors(watch(flags, scenarios))).singleElement().satisfies(error -> {
            assertThat(error.confidence()).isEqualTo(Confidence.CERTAIN);
            assertThat(error.stake().objects()).isBetween(190L, 200L);
        });
    }

    @ParameterizedTest
    @CsvSource({"read-late, THREAD_LOCAL", "short-list, POINTER_FREE_OBJECT"})
    void soIsALoneWord(String scenario, Cause cause) {
        assertThat(Watching.errors(watch("-O0 -s", scenario)))
                .extracting(Finding::cause, Finding::confidence)
                .containsExactly(tuple(cause, Confidence.CERTAIN));
    }

    @Test
    void theReportGivesTheLineThatLoadedIt() throws IOException {
        List<String> lines = Files.readAllLines(SOURCE);
        long line = lines.stream().takeWhile(each -> !each.contains("THE LOAD")).count() + 1;

        Finding error = Watching.errors(watch("-O0", "boxed")).getFirst();

        assertThat(error.evidence()).startsWith(new Evidence("followed", true));
        assertThat(error.message()).contains("pop() at uses.c:" + line + " loaded the word and followed it");
    }

    @Test
    void withoutWatchpointsAContainerInDoubtPreventsAPass() {
        Path program = Program.of(SOURCE).build();

        assertThat(Watching.WITHOUT_WATCHPOINTS.watch(program, "boxed").result().limits())
                .anyMatch(limit -> limit.blocksVerdict()
                        && limit.text().contains("numbers[")
                        && limit.text().contains("Only a watchpoint"));
    }

    @Test
    void anAcquittalIsReported() {
        assertThat(watch("-O2 -s", "logged").result().limits())
                .anyMatch(limit -> limit.text().contains("never seen to read one"));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "1, 1"})
    void aContainerThatWasOnlySampledStaysAccusedIfTheCommandFails(int exitCode, int errors) {
        Path program = Program.of(SOURCE).flags("-O2", "-s").build();

        WatchResult result = Watching.DEFAULT.run("sh", "-c", "\"$0\" logged; exit " + exitCode, program);

        assertThat(Watching.errors(result.programs().getFirst())).hasSize(errors);
    }
}
