package dev.gclens.image.open;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Target;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.synthetic.SyntheticCore;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.ThreadState;
import dev.gclens.image.core.CoreReader;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.image.manifest.Example;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.SavedContexts;
import dev.gclens.image.thread.SignalFrames;
import dev.gclens.image.thread.ThreadMemory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Damaged input gives an image or a one-line error. {@code -Dgclens.mutations=N} sets the seeds for each input. */
@Timeout(value = 5, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MutationTest {
    private static final int SEEDS = Integer.getInteger("gclens.mutations", 200);

    /** Two arenas, with chunks in every kind of bin. */
    private static final String PROGRAM = """
            #include <pthread.h>
            #include <signal.h>
            #include <stdlib.h>
            static void *churn(void *unused) {
                void *held[100];
                for (int i = 0; i < 100; i++) held[i] = malloc(i == 1 ? 140000 : i % 3 ? 24 : 20 * i);
                for (int i = 0; i < 100; i += 2) free(held[i]);
                return NULL;
            }
            int main(void) {
                pthread_t thread;
                pthread_attr_t small;
                pthread_attr_init(&small);
                pthread_attr_setstacksize(&small, 1 << 17);
                pthread_create(&thread, &small, churn, NULL);
                pthread_join(thread, NULL);
                churn(NULL);
                signal(SIGUSR1, (void (*)(int))abort);
                raise(SIGUSR1);
            }
            """;

    @TempDir
    Path directory;

    /** Reads one mutant. */
    private interface Trial {
        void run(SplittableRandom random) throws IOException;
    }

    @ParameterizedTest
    @EnumSource(names = {"NATIVE", "I386", "AARCH64"})
    void headersNotesAndTheRecordsOfTheCLibrary(Target target) throws IOException {
        Path executable =
                Program.of("churn.c", PROGRAM).withoutLibgc().on(target).build();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment file = ElfFile.map(Dumper.KERNEL.atCrash(target.command(executable), directory), arena);
            MemorySegment core = arena.allocate(file.byteSize()).copyFrom(file);
            ElfFile elf = ElfFile.parse(core).orElseThrow();
            ProgramHeader notes = elf.programHeader(ProgramHeader.NOTE).orElseThrow();
            long[] headers = LongStream.concat(
                            usedFields(core, 16, 16 + 56 * elf.programHeaderCount()),
                            usedFields(core, notes.offset(), notes.fileSize()))
                    .toArray();
            long[] contents = elf.programHeaders().stream()
                    .filter(header -> header.type() == ProgramHeader.LOAD)
                    .flatMapToLong(header -> usedFields(
                            core,
                            header.offset(),
                            Math.min(header.fileSize(), header.writable() ? Long.MAX_VALUE : 1024)))
                    .toArray();

            assertThat(refusals(random -> mutate(elf, headers, 3, random))).isBetween(1, SEEDS - 1);
            assertThat(refusals(random -> mutate(elf, contents, 60, random))).isZero();
        }
    }

    @Test
    void manifests() throws IOException {
        Example.writeMemory(directory);
        String example = Example.text();
        String[] tokens = example.split("(?<=[\\[{,:])|(?=[]},:])", -1);
        List<String> odd = List.of(
                "",
                "0",
                "-1",
                "1e9",
                "null",
                "[",
                "{",
                "\"\"",
                "\"0x\"",
                "\"\\u0000\"",
                "\"\\n\"",
                "\"0x1ffffffffffffff\"");

        int refused = refusals(random -> {
            String[] mutant = tokens.clone();
            for (int i = random.nextInt(2); i >= 0; i--) {
                mutant[random.nextInt(tokens.length)] = random.nextBoolean()
                        ? odd.get(random.nextInt(odd.size()))
                        : tokens[random.nextInt(tokens.length)];
            }
            read(String.join("", mutant).getBytes(UTF_8));
        });
        assertThat(refused).isBetween(1, SEEDS - 1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tar c -b1 core",
                "zip -q - core",
                "gzip -c core",
                "zstd -c core",
                "lz4 -c core",
                "xz -0 -c core",
                "bzip2 -1 -c core"
            })
    void packedFiles(String packer) throws IOException {
        Tools.program(packer.substring(0, packer.indexOf(' ')));
        new SyntheticCore().map(0x10000, 4096).thread(1, 0x10800).write(directory.resolve("core"));
        Command.of("sh", "-c", packer + " > packed").in(directory).output();
        byte[] packed = Files.readAllBytes(directory.resolve("packed"));

        int refused = refusals(random -> {
            byte[] mutant =
                    Arrays.copyOf(packed, random.nextInt(4) == 0 ? 1 + random.nextInt(packed.length) : packed.length);
            mutant[random.nextInt(Math.min(mutant.length, 700))] = (byte) random.nextInt();
            read(mutant);
        });
        assertThat(refused).isPositive();
    }

    private static int refusals(Trial trial) {
        int refused = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            try {
                trial.run(new SplittableRandom(seed));
            } catch (SnapshotException refusal) {
                assertThat(refusal.getMessage()).contains(": ");
                refused++;
            } catch (IOException | RuntimeException fault) {
                throw new AssertionError("seed " + seed, fault);
            }
        }
        return refused;
    }

    private void read(byte[] content) throws IOException {
        if (Snapshots.read(Files.write(directory.resolve("mutant"), content), ImageOptions.DEFAULTS)
                instanceof Input.OfProcess process) {
            try (ProcessImage image = process.image()) {
                explore(image);
            }
        }
    }

    /** Zeros are left alone, as nearly all of them are padding or unused memory. */
    private static LongStream usedFields(MemorySegment core, long start, long length) {
        return LongStream.range(0, length / 4 - 1)
                .map(i -> start + 4 * i)
                .filter(at -> core.get(JAVA_INT_UNALIGNED, at) != 0);
    }

    private static void mutate(ElfFile elf, long[] fields, int most, SplittableRandom random) {
        MemorySegment core = elf.bytes();
        long[] places = random.ints(1 + random.nextInt(most), 0, fields.length)
                .mapToLong(i -> fields[i])
                .toArray();
        long[] originals = LongStream.of(places)
                .map(at -> core.get(JAVA_LONG_UNALIGNED, at))
                .toArray();
        for (int i = 0; i < places.length; i++) {
            core.set(
                    JAVA_LONG_UNALIGNED,
                    places[i],
                    switch (random.nextInt(6)) {
                        case 0 -> originals[i] ^ (1L << random.nextInt(64));
                        case 1 -> originals[i] + 8L * random.nextInt(-8, 8);
                        case 2 -> core.get(JAVA_LONG_UNALIGNED, fields[random.nextInt(fields.length)]);
                        case 3 -> -1L >>> random.nextInt(64);
                        case 4 -> 0;
                        default -> random.nextLong();
                    });
        }
        try (Arena arena = Arena.ofConfined()) {
            explore(CoreReader.read(elf)
                    .assemble(ImageOptions.DEFAULTS, List.of(), Instant.MAX, RangeSet.EMPTY, arena));
        } finally {
            for (int i = 0; i < places.length; i++) {
                core.set(JAVA_LONG_UNALIGNED, places[i], originals[i]);
            }
        }
    }

    /** Runs everything that reads an image, and checks what callers rely on. */
    private static void explore(ProcessImage unfinished) {
        ProcessImage image = ThreadMemory.withThreadPointers(unfinished);
        long end = 0;
        for (Mapping mapping : image.memory().mappings()) {
            assertThat(mapping.start()).isBetween(end, mapping.end() - 1);
            assertThat(mapping.bytes().byteSize())
                    .isEqualTo(mapping.hasBytes() ? mapping.range().length() : 0);
            end = mapping.end();
        }
        for (ThreadState thread : image.threads()) {
            SignalFrames.of(image, thread);
            SavedContexts.in(image, Range.ofLength(thread.stackPointer(), 65536));
        }
        MallocHeap heap = MallocHeap.of(image, Symbols.of(image), ThreadMemory.of(image), RangeSet.EMPTY);
        for (int id = 0; id < heap.count(); id++) {
            assertThat(heap.chunkAt(heap.start(id))).isEqualTo(id);
        }
    }
}
