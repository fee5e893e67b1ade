package dev.gclens.image.trace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.trace.copy.CorePlan;
import dev.gclens.image.trace.copy.ProcessCopy;
import dev.gclens.image.trace.copy.StoppedProcess;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Refusal;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class CaptureTest {
    private static final Outcome WENT_ON = new Outcome(0, "went on\n", "");

    private final Path executable =
            Program.of(Program.source("trace/mappings.c")).withoutLibgc().build();
    private final Map<String, Long> places = new HashMap<>();
    private RunningProgram program;
    private int id;
    private Path core;

    @BeforeEach
    void start(@TempDir Path folder) {
        core = folder.resolve("core");
        // The JDK would take the ptrace stops of its own child for that child's end.
        program = Command.of("sh", "-c", "$0; exit $?", executable).start();
        id = Integer.parseInt(program.awaitLine("process"));
        for (String name : List.of("forbidden", "reserved", "sealed", "shared", "secret", "full")) {
            places.put(name, Long.parseLong(program.awaitLine(name), 16));
        }
        program.awaitLine("ready");
    }

    @AfterEach
    void stop() {
        program.close();
    }

    @Test
    void theCoreHoldsWhatWasTouchedAndTheProcessGoesOn() throws IOException {
        Capture.write(id, core);

        try (ProcessImage image = Snapshots.open(core, ImageOptions.DEFAULTS)) {
            Memory memory = image.memory();
            assertThat(memory.word(places.get("reserved"))).isEqualTo(1);
            assertThat(memory.word(places.get("reserved") + (200 << 20))).isZero();
            assertThat(memory.word(places.get("reserved") + (380 << 20))).isEqualTo(2);
            assertThat(memory.word(places.get("sealed"))).isEqualTo(3);
            assertThat(memory.word(places.get("shared"))).isEqualTo(4);
            assertThat(memory.mappingAt(places.get("secret")).hasBytes()).isFalse();
            assertThat(memory.word(places.get("full") + (19 << 20))).isEqualTo((19 << 20) / 8);
            assertThat(memory.mappingAt(places.get("full")).residentBytes()).hasValue(20 << 20);
            assertThat(memory.mappingAt(places.get("forbidden")).content()).isEqualTo(Mapping.Content.UNTOUCHED);
            assertThat(image.threads()).hasSize(2).allMatch(thread -> thread.hasVectorRegisters());
            assertThat(image.modules().getFirst().file()).isEqualTo(executable.toRealPath());
            assertThat(image.fatalSignal()).isNull();
            assertThat(image.remarks()).isEmpty();
        }
        assertThat(Files.size(core)).isLessThan(64 << 20);
        assertThat(Long.parseLong(Command.of("stat", "-c", "%b", core).output().strip()) * 512)
                .isLessThan(Files.size(core) - (8 << 20));
        assertThat(Files.getPosixFilePermissions(core)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(program.finish()).isEqualTo(WENT_ON);
    }

    @Test
    void gdbUnwindsEveryThread() {
        Capture.write(id, core);

        String frames = Command.of(
                        Tools.program("gdb"), "-nx", "-batch", "-ex", "thread apply all bt", executable, core)
                .environment("DEBUGINFOD_URLS", "")
                .output();

        assertThat(frames).contains("in main ()", "mappings.c:", "(LWP " + id + ")", "Thread 2");
    }

    @Test
    void aFullDiskDoesNotHoldTheProcess() {
        assertThatThrownBy(() -> Capture.write(id, Tools.file(Path.of("/dev/full"))))
                .hasMessageContaining("No space left on device");

        assertThat(program.finish()).isEqualTo(WENT_ON);
    }

    @Test
    void aSuspendedProcessStaysSuspended() throws InterruptedException {
        Command.of("sh", "-c", "kill -STOP " + id).output();
        awaitState("T");

        Capture.write(id, core);

        awaitState("T");
        assertThat(core).isNotEmptyFile();
    }

    @Test
    void aCoreWrittenDuringThePauseEqualsOneWrittenFromACopy() throws IOException {
        Path direct = core.resolveSibling("direct");
        assertThat(Ptrace.seize(id, 0)).isTrue();
        Ptrace.interrupt(id);
        Status.await(id);
        try {
            CorePlan plan = new CorePlan(new StoppedProcess(id, List.of(Registers.read(id)), null, List.of()), true);
            plan.writeTo(direct);
            try (ProcessCopy copy = new ProcessCopy(plan)) {
                copy.save(List.of(), core);
                assertThat(copy.copiedBytes()).isBetween(20L << 20, 30L << 20);
            }
            assertThatThrownBy(() -> Capture.write(id, core)).hasMessageContaining("traces it already");
        } finally {
            Ptrace.detach(id, 0);
        }

        assertThat(Files.size(direct)).isEqualTo(Files.size(core));
        try (ProcessImage one = Snapshots.open(direct, ImageOptions.DEFAULTS);
                ProcessImage other = Snapshots.open(core, ImageOptions.DEFAULTS)) {
            for (String name : List.of("full", "reserved", "sealed")) {
                long address = places.get(name);
                assertThat(one.memory()
                                .mappingAt(address)
                                .bytes()
                                .mismatch(other.memory().mappingAt(address).bytes()))
                        .isEqualTo(-1);
            }
        }
    }

    @Test
    void aRefusalNamesTheSettingBehindIt() {
        assertThat(new Refusal(0, 1, false, true, true, false).explanation()).contains("ptrace_scope is 1");
        assertThat(new Refusal(0, 1, true, true, true, false).explanation()).contains("seccomp");
        assertThat(new Refusal(0, 2, true, true, false, false).explanation()).contains("ptrace_scope is 2");
        assertThat(new Refusal(0, 3, true, true, false, true).explanation()).contains("ptrace_scope is 3");
        assertThat(new Refusal(0, 0, false, false, false, false).explanation()).contains("another user");
    }

    private void awaitState(String state) throws InterruptedException {
        for (int i = 0;
                i < 1000 && !Proc.field(Proc.path(id, "status"), "State").equals(state);
                i++) {
            Thread.sleep(10);
        }
        assertThat(Proc.field(Proc.path(id, "status"), "State")).isEqualTo(state);
    }
}
