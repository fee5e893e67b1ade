package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.fixtures.catalogue.Build;
import dev.gclens.fixtures.catalogue.Fault;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The catalogue's errors are found in the running program too, at whatever moments it is checked. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class WatchCatalogueTest {
    private static final Build BUILD = Build.O2_STRIPPED;

    static Stream<Fault> errors() {
        return Stream.of(Fault.values())
                .filter(fault ->
                        fault.builds().contains(BUILD) && fault.severity(BUILD).equals("error"));
    }

    @ParameterizedTest
    @MethodSource("errors")
    void theFaultFailsAndItsTwinPasses(Fault fault) {
        assertThat(errorsOf(fault, fault.commandLine(BUILD)))
                .extracting(finding -> finding.cause().label())
                .containsExactly(fault.cause());
        assertThat(errorsOf(fault, fault.repairedCommandLine(BUILD))).isEmpty();
    }

    private static List<Finding> errorsOf(Fault fault, List<String> words) {
        Options options = Options.builder().unfreed(fault == Fault.UNFREED).build();
        List<String> quietly = Stream.concat(
                        Stream.of("sh", "-c", "exec \"$@\" </dev/null >/dev/null 2>&1", "sh"), words.stream())
                .toList();
        return Watching.errors(Watching.with(options).watch(quietly.toArray()));
    }
}
