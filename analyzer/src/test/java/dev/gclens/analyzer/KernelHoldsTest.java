package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A core lacks the pointers that a program gave to epoll_ctl. */
class KernelHoldsTest {
    private static final String SOURCE = """
            #include <gc.h>
            #include <stdlib.h>
            #include <sys/epoll.h>
            #include <sys/eventfd.h>
            int main(void) {
                GC_INIT();
                int poller = epoll_create1(0);
                for (int i = 0; i < 100; i++) {
                    long *connection = GC_MALLOC_UNCOLLECTABLE(64), *buffer = malloc(30000);
                    connection[1] = buffer[0] = 1;
            #ifdef POLLS
                    epoll_ctl(poller, EPOLL_CTL_ADD, eventfd(0, 0), &(struct epoll_event){EPOLLIN, {connection}});
                    epoll_ctl(poller, EPOLL_CTL_ADD, eventfd(0, 0), &(struct epoll_event){EPOLLIN, {buffer}});
            #endif
                }
                abort();
            }
            """;

    @ParameterizedTest
    @CsvSource({"-DPOLLS, NOTE, NOTE", "-DLEAKS, ERROR, WARNING"})
    void soWhatItMayHaveGivenIsOnlyNoted(String flag, Severity uncollectable, Severity chunks, @TempDir Path folder) {
        Path program = Program.of("poller.c", SOURCE).flags(flag).build();
        assertThat(Summaries.check(Dumper.KERNEL.atCrash(Command.of(program), folder))
                        .findings())
                .filteredOn(finding -> finding.rule() == Rule.LEAK)
                .extracting(finding -> finding.cause() + " " + finding.severity())
                .containsExactlyInAnyOrder(Cause.UNCOLLECTABLE + " " + uncollectable, Cause.NATIVE + " " + chunks);
    }
}
