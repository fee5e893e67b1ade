package dev.gclens.image.malloc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Platform;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.RangeSet;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MallocHeapTest {
    /** A vector of TLS blocks for each of three threads. */
    private static final int LIBC_CHUNKS = 3;

    /** A static program also keeps its search path and link map there. */
    private static final int MAX_STATIC_CHUNKS = 6;

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void findsExactlyTheChunksThatTheProgramHolds(Platform platform) {
        try (Platform.Dumped dumped = platform.dump(allocations(), directory)) {
            MallocHeap heap = assertHoldsWhatWasPrinted(dumped, platform);
            assertThat(dumped.facts("foreign")).noneMatch(fact -> heap.extent().contains(fact[0]));
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"X86_64", "X86_64_STATIC", "I386"})
    void followsTheMainArenaWhenTheBreakCannotGrow(Platform platform) {
        try (Platform.Dumped dumped = platform.dump(allocations(), directory, "blocked")) {
            assertHoldsWhatWasPrinted(dumped, platform);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            memset(p[10], 'A', 48)         | has an impossible size          | 99
            free(p[10]); *(long *)p[10] = 8 | written to after it was freed | 99
            free(p[10]); ((long *)p[10])[1] = 0; free(p[10]) | freed twice   | 99
            """)
    void reportsDamageAndCarriesOn(String mistake, String sentence, int stillFound) {
        Program program = Program.of("damage.c", """
                #include <stdio.h>
                #include <stdlib.h>
                #include <string.h>
                #include <unistd.h>
                char *volatile p[100];
                int main(void) {
                    for (int i = 0; i < 100; i++) printf("chunk %%p\\n", p[i] = calloc(1, 40));
                    free(malloc(500));
                    %s;
                    puts("ready");
                    fflush(stdout);
                    pause();
                }
                """.formatted(mistake));
        try (Platform.Dumped dumped = Platform.X86_64.dump(program, directory)) {
            MallocHeap heap = heapOf(dumped.image());

            assertThat(heap.damage()).singleElement().asString().contains(sentence);
            assertThat(dumped.facts("chunk"))
                    .filteredOn(fact -> heap.chunkAt(fact[0]) >= 0)
                    .hasSize(stillFound);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "MUSL, musl-gcc, -O1",
        "MUSL, musl-gcc, -static -s",
        "JEMALLOC, gcc, -l:libjemalloc.so.2",
        "MIMALLOC, gcc, -l:libmimalloc.so.2"
    })
    void readsOtherAllocators(MallocHeap.Allocator allocator, String compiler, String flags) {
        Program program = allocations().compiler(compiler).flags(flags.split(" ", -1));
        try (Platform.Dumped dumped = Platform.X86_64.dump(program, directory)) {
            MallocHeap heap = heapOf(dumped.image());

            assertThat(heap.allocator()).isEqualTo(allocator);
            // An aligned allocation may begin inside its slot.
            assertThat(dumped.facts("live")).hasSizeGreaterThan(3000).allSatisfy(live -> {
                int chunk = heap.chunkAt(live[0]);
                assertThat(heap.start(chunk) + heap.size(chunk)).isEqualTo(live[0] + live[1]);
            });
            assertThat(heap.count() - dumped.facts("live").size()).isBetween(0, LIBC_CHUNKS + 1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "UNUSED, gcc, -O1",
        "UNUSED, musl-gcc, -static",
        "OTHER, gcc, '-Wl,--no-as-needed -l:libtcmalloc_minimal.so.4'"
    })
    void tellsAnUnusedMallocFromAnUnknownOne(MallocHeap.Allocator allocator, String compiler, String flags) {
        String source = "#include <unistd.h>\nint main(void) { write(1, \"ready\\n\", 6); pause(); }";
        Program program = Program.of("idle.c", source).compiler(compiler).flags(flags.split(" ", -1));
        try (Platform.Dumped dumped = Platform.X86_64.dump(program, directory)) {
            assertThat(heapOf(dumped.image()).allocator()).isEqualTo(allocator);
        }
    }

    @Test
    void neverCallsMallocUnusedOrSoundInACoreThatIsCutShort() throws IOException {
        Path core = Dumper.KERNEL.atLine(
                "ready", Command.of(allocations().withoutLibgc().build()), directory);
        Assumptions.assumeTrue(Dumper.kernelIsAvailable());
        try (FileChannel file = FileChannel.open(core, StandardOpenOption.WRITE)) {
            for (long size = file.size() - (512 << 10); size > 1 << 20; size /= 2) {
                file.truncate(size);
                try (ProcessImage image = Snapshots.open(core, ImageOptions.DEFAULTS)) {
                    assertThat(heapOf(image))
                            .matches(heap -> heap.allocator() == MallocHeap.Allocator.OTHER
                                    || !heap.damage().isEmpty());
                }
            }
        }
    }

    private static Program allocations() {
        return Program.of(Program.source("reader/allocations.c"));
    }

    private static MallocHeap assertHoldsWhatWasPrinted(Platform.Dumped dumped, Platform platform) {
        MallocHeap heap = heapOf(dumped.image());
        Set<String> found = IntStream.range(0, heap.count())
                .mapToObj(id -> "live 0x%x 0x%x".formatted(heap.start(id), heap.size(id)))
                .collect(Collectors.toSet());
        int live = dumped.facts("live").size();

        assertThat(heap.damage()).isEmpty();
        assertThat(live).isGreaterThan(3000);
        assertThat(dumped.lines().stream().filter(line -> line.startsWith("live") && !found.contains(line)))
                .isEmpty();
        assertThat(heap.count() - live)
                .isBetween(LIBC_CHUNKS, LIBC_CHUNKS + (platform.isStatic() ? MAX_STATIC_CHUNKS : 0));
        for (int id = 0; id < heap.count(); id++) {
            assertThat(heap.chunkAt(heap.start(id) + heap.size(id) - 1)).isEqualTo(id);
            assertThat(heap.chunkAt(heap.start(id) - 1)).isEqualTo(-1);
        }
        assertThat(heap.bookkeeping().ranges()).hasSize(4);
        return heap;
    }

    private static MallocHeap heapOf(ProcessImage image) {
        return MallocHeap.of(image, Symbols.of(image), ThreadMemory.of(image), RangeSet.EMPTY);
    }
}
