package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.image.SnapshotException;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

class FailuresTest {
    @Test
    void unusableInputIsOneHarmlessLine() {
        Invocation invocation = failWith(new CompletionException(new SnapshotException("a\u001b[2J\nb is not a core")));
        assertThat(invocation).isEqualTo(new Invocation(2, "", "gclens: a\\u{1b}[2J\\u{a}b is not a core\n"));
    }

    @Test
    void tooLittleMemoryIsAMessage() {
        Invocation invocation = failWith(new CompletionException(new OutOfMemoryError()));
        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.err()).startsWith("gclens: out of memory").hasLineCount(1);
    }

    @Test
    void ourOwnFaultIsNeverAFinding() {
        Invocation invocation = failWith(new CompletionException(new StackOverflowError()));
        assertThat(invocation.exitCode()).isEqualTo(70);
        assertThat(invocation.err()).contains("a fault in gclens", "StackOverflowError");
    }

    private static Invocation failWith(RuntimeException failure) {
        return Invocation.with(console -> Failures.exitCodeOf(console, () -> {
            throw failure;
        }));
    }
}
