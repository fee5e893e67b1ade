package dev.gclens.image.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(architectures = "amd64")
class CutTransferTest {
    @ParameterizedTest
    @ValueSource(strings = {"write", "writev", "send", "sendmsg", "recv", "recvmsg"})
    void aCaptureLetsABlockedCallMoveAllItsData(String call, @TempDir Path folder) throws InterruptedException {
        Path executable =
                Program.of(Program.source("trace/transfer.c")).withoutLibgc().build();
        Path core = folder.resolve("core");
        // The JDK would take the ptrace stops of its own child for that child's end.
        try (RunningProgram program =
                Command.of("sh", "-c", "$0 $1; exit $?", executable, call).start()) {
            int id = Integer.parseInt(program.awaitLine("process"));

            CompletableFuture<Capture.Effect> capture = CompletableFuture.supplyAsync(() -> Capture.write(id, core));
            while (!Files.exists(core) && !capture.isDone()) {
                Thread.sleep(5);
            }

            assertThat(program.finish().exitCode()).isZero();
            assertThat(capture.join().leftShort()).isEmpty();
        }
    }
}
