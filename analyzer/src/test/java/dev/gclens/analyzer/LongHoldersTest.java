package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holders with more slots than are listed one by one. */
class LongHoldersTest {
    private static final String START = """
            #include <gc.h>
            #include <stdlib.h>
            #define SLOTS 200000
            struct list { void **items; size_t length, capacity; } list;
            void *kept;
            __attribute__((noinline)) static void wipe(void) { volatile char frames[8192] = {0}; }
            int main(void) {
                GC_INIT();
                GC_disable();
                kept = GC_MALLOC(16);
            """;

    @TempDir
    Path directory;

    @Test
    void everyObjectAndEverySlotIsCounted() {
        assertThat(check("""
                        list = (struct list){calloc(SLOTS, 8), SLOTS, SLOTS};
                        for (int i = 0; i < SLOTS; i++) list.items[i] = i % 4 ? list.items[i - 1] : GC_MALLOC(16);
                        """)).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.ERROR);
            assertThat(finding.stake().objects()).isEqualTo(50_000);
            assertThat(finding.message()).contains("The 200,000 pointers lie");
        });
    }

    @Test
    void aFaultInTheLastSlotIsFound() {
        assertThat(check("""
                        list = (struct list){calloc(SLOTS, 8), SLOTS, SLOTS};
                        for (int i = 0; i < SLOTS; i++) list.items[i] = i < SLOTS - 1 ? kept : GC_MALLOC(16);
                        """))
                .extracting(
                        finding -> finding.severity() + " " + finding.stake().objects())
                .containsExactly(Severity.ERROR + " 1");
    }

    @Test
    void spareCapacityAfterALongArrayIsFound() {
        assertThat(check("""
                        list = (struct list){GC_MALLOC(SLOTS * 8), SLOTS - 100, SLOTS};
                        for (int i = 0; i < SLOTS; i++) list.items[i] = i < SLOTS - 100 ? kept : GC_MALLOC(4000);
                        """)).extracting(Finding::cause).containsExactly(Cause.SPARE_CAPACITY);
    }

    private List<Finding> check(String body) {
        Path program = Program.of("long.c", START + body + "GC_enable(); wipe(); abort(); }\n")
                .build();
        return Summaries.check(Dumper.KERNEL.atCrash(Command.of(program), directory)).findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .toList();
    }
}
