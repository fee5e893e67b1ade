package dev.gclens.image.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Target;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Progress;
import dev.gclens.image.Register;
import dev.gclens.image.open.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class ModulesTest {
    /** Faults by writing to a constant, after setting its filter and mapping the C library once more as plain data. */
    private static final String SOURCE = """
            #include <fcntl.h>
            #include <string.h>
            #include <sys/mman.h>
            #include <unistd.h>
            static const char text[200000] = {[100000] = 'o', 'k'};
            int main(int count, char **arguments) {
                if (count > 1) write(open("/proc/self/coredump_filter", O_WRONLY), arguments[1], strlen(arguments[1]));
            #ifdef __x86_64__
                mmap(0, 4 << 20, PROT_READ, MAP_PRIVATE, open("/lib/x86_64-linux-gnu/libc.so.6", O_RDONLY), 0);
                __asm__ volatile("movq %0,%%xmm7; mov %0,%%r14" : : "r"(0x1234L) : "r14");
            #endif
                *(volatile char *)&text[100000] = 0;
            }
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"KERNEL, 0x33", "KERNEL, 0x01", "KERNEL, 0x3f", "GCORE, 0x33", "GCORE, 0x01", "GCORE, 0x3f"})
    void findsModulesAndConstantsUnderAnyFilter(Dumper dumper, String filter) {
        try (ProcessImage image = open(dumper.atCrash(Command.of(program().build(), filter), directory), null, null)) {
            assertThat(image.modules())
                    .extracting(LoadedModule::name)
                    .containsExactly("fault", "libc.so.6", "ld-linux-x86-64.so.2");
            assertThat(image.modules()).allSatisfy(module -> {
                assertThat(module.buildId()).hasSize(40);
                assertThat(module.relro().contains(module.dynamic())).isTrue();
            });
            assertThat(constant(image)).hasValue("ok");
            assertThat(image.threads().getFirst().registers())
                    .filteredOn(register -> register.value() == 0x1234)
                    .extracting(Register::name)
                    .contains("r14", "xmm7[0]");
            assertThat(image.remarks()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void refusesACoreWithoutPrivateMemory(Dumper dumper) {
        Path core = dumper.atCrash(Command.of(program().build(), "0x10"), directory);
        assertThatThrownBy(() -> open(core, null, null)).hasMessageContaining("coredump_filter");
    }

    @ParameterizedTest
    @ValueSource(strings = {"-Wl,--build-id", "-Wl,--build-id=none"})
    void usesOnlyTheBuildThatRan(String flag) throws IOException {
        Path original = program().flags(flag).build();
        Path executable = Files.copy(original, directory.resolve("fault"));
        Command.of("strip", executable).output();
        Path core = Dumper.KERNEL.atCrash(Command.of(executable), directory);
        Files.copy(program().flags(flag, "-O2").build(), executable, StandardCopyOption.REPLACE_EXISTING);

        try (ProcessImage image = open(core, null, null)) {
            assertThat(image.modules().getFirst().file()).isNull();
            assertThat(constant(image)).isEmpty();
            assertThat(image.remarks()).singleElement().asString().contains("has been rebuilt", "--exe");
        }
        try (ProcessImage image = open(core, executable, null)) {
            assertThat(image.remarks()).singleElement().asString().contains("is not the build that ran");
        }
        try (ProcessImage image = open(core, original, null)) {
            assertThat(constant(image)).hasValue("ok");
        }
    }

    @Test
    void takesNoMappedDebugFileForAModule() {
        Path debugFile = directory.resolve("fault.debug");
        Command.of("objcopy", "--only-keep-debug", program().build(), debugFile).output();
        Path mapper = Program.of("mapper.c", """
                #include <fcntl.h>
                #include <stdlib.h>
                #include <sys/mman.h>
                int main(int count, char **arguments) {
                    mmap(0, 1 << 20, PROT_READ, MAP_PRIVATE, open(arguments[1], O_RDONLY), 0);
                    abort();
                }
                """).withoutLibgc().build();

        try (ProcessImage image = open(Dumper.KERNEL.atCrash(Command.of(mapper, debugFile), directory), null, null)) {
            assertThat(image.modules())
                    .extracting(LoadedModule::name)
                    .containsExactly("mapper", "libc.so.6", "ld-linux-x86-64.so.2");
        }
    }

    @Test
    void looksUnderTheSysrootAndNeverOpensAPipe() throws IOException {
        Path executable = Files.copy(program().build(), directory.resolve("fault"));
        Path core = Dumper.KERNEL.atCrash(Command.of(executable), directory);
        Path sysroot = directory.resolve("root");
        Files.move(
                executable,
                Files.createDirectories(Path.of(sysroot + directory.toString())).resolve("fault"));
        Command.of("mkfifo", executable).output();

        try (ProcessImage without = open(core, null, null);
                ProcessImage with = open(core, null, sysroot)) {
            assertThat(constant(without)).isEmpty();
            assertThat(constant(with)).hasValue("ok");
        }
    }

    @Test
    void followsTheLinkMapWhereNoFilesAreListed() throws IOException {
        Path built = Program.of("fault.c", SOURCE)
                .with(Libgc.AARCH64)
                .flags("-Wl,--no-as-needed", Libgc.AARCH64.library().toString())
                .build();
        Path executable = Files.copy(built, directory.resolve("fault"));
        Path core = Dumper.KERNEL.atCrash(Target.AARCH64.command(executable), directory);
        Files.delete(executable);

        try (ProcessImage without = open(core, null, null);
                ProcessImage with = open(core, built, null)) {
            assertThat(without.remarks()).singleElement().asString().contains("--exe");
            assertThat(with.modules())
                    .extracting(LoadedModule::name)
                    .containsExactlyInAnyOrder("fault", "libgc.so.1", "libc.so.6", "ld-linux-aarch64.so.1");
            assertThat(with.memory().has(with.threads().getFirst().programCounter(), 4))
                    .isTrue();
            assertThat(with.fatalSignal().name()).isEqualTo("SIGSEGV");
            assertThat(with.remarks()).isEmpty();
        }
    }

    private static Program program() {
        return Program.of("fault.c", SOURCE).withoutLibgc();
    }

    private static Optional<String> constant(ProcessImage image) {
        return image.memory().text(image.fatalSignal().faultAddress().orElseThrow(), 10);
    }

    private static ProcessImage open(Path core, Path executable, Path sysroot) {
        return Snapshots.open(core, new ImageOptions(executable, sysroot, false, Progress.NONE));
    }
}
