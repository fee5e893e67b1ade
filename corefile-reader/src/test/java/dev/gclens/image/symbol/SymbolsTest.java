package dev.gclens.image.symbol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.Unchecked;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.open.Snapshots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SymbolsTest {
    private static final String LIBRARY = """
            long table[4] = {1, 2, 3, 4};
            long unshared = 7;
            static long hidden[2];
            long *touch(void) { table[0] = 42; return hidden; }
            """;
    private static final String PROGRAM = """
            #include <stdlib.h>
            extern long table[4];
            long *touch(void), *leaked;
            long spelled __asm__("_ZN5scene5countE");
            long inherited __asm__("\\"*Socket+@IO::Buffered#read:Int32\\"");
            int main(void) { leaked = touch(); if (table[1]) abort(); }
            """;

    @TempDir
    Path directory;

    @Test
    void namesAddressesAndPrefersTheExecutablesCopy() {
        try (ProcessImage image = dump(library(), Dumper.KERNEL, () -> {})) {
            Symbols symbols = Symbols.of(image);
            long table = symbols.addressOf("table").orElseThrow();
            assertThat(image.memory().word(table)).isEqualTo(42);
            assertThat(symbols.at(table + 31).orElseThrow())
                    .isEqualTo(new Symbol("table", table, 32, image.modules().getFirst()));
            assertThat(symbols.describe(table + 24)).isEqualTo("table+0x18");
            assertThat(symbols.describe(
                            image.memory().word(symbols.addressOf("leaked").orElseThrow())))
                    .isEqualTo("hidden");
            assertThat(symbols.describe(symbols.addressOf("_ZN5scene5countE").orElseThrow()))
                    .isEqualTo("scene::count");
            assertThat(symbols.describe(image.modules().getFirst().bias() + 16)).isEqualTo("main+0x10");
            assertThat(symbols.describe(symbols.addressOf("*Socket+@IO::Buffered#read:Int32")
                            .orElseThrow()))
                    .isEqualTo("Socket+#read");
            assertThat(symbols.describe(0x123)).isEqualTo("0x123");
            assertThat(symbols.addressOf("tabl")).isEmpty();
            assertThat(symbols.classOf(table + 16)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"gnu", "sysv"})
    void readsTheDynamicTableFromMemoryWhenTheFileIsGone(String hashStyle) throws IOException {
        Path library = Files.copy(library("-Wl,--hash-style=" + hashStyle), directory.resolve("libgone.so"));
        try (ProcessImage image =
                dump(library, Dumper.GCORE, () -> Unchecked.io(() -> Files.deleteIfExists(library)))) {
            Symbols symbols = Symbols.of(image);
            Symbol unshared =
                    symbols.at(symbols.addressOf("unshared").orElseThrow()).orElseThrow();
            assertThat(unshared.module().file()).isNull();
            assertThat(image.memory().word(unshared.start())).isEqualTo(7);
            assertThat(symbols.addressOf("touch")).isPresent();
            assertThat(symbols.addressOf("hidden")).isEmpty();
        }
    }

    private static Path library(String... flags) {
        return Program.of("library.c", LIBRARY)
                .withoutLibgc()
                .flags("-shared", "-fPIC")
                .flags(flags)
                .build();
    }

    private ProcessImage dump(Path library, Dumper dumper, Runnable afterwards) {
        Path executable = directory.resolve("main");
        Path source = Unchecked.io(() -> Files.writeString(directory.resolve("main.c"), PROGRAM));
        Command.of(Tools.program("gcc"), "-o", executable, source, library).output();
        Path core = dumper.atCrash(Command.of(executable), directory);
        afterwards.run();
        return Snapshots.open(core, ImageOptions.DEFAULTS);
    }
}
