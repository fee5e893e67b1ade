package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import com.sun.management.ThreadMXBean;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import dev.gclens.image.MissingMemoryException;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.elf.ProgramHeader;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Damaged input ends in a report or in a one-line refusal, within a cap on time and on memory. {@code
 * -Dgclens.mutations=N} sets the number of trials for each kind of input.
 */
class FuzzTest {
    private static final int TRIALS = Integer.getInteger("gclens.mutations", 100);
    private static final Duration MOST_TIME = Duration.ofSeconds(30);
    private static final long MOST_ALLOCATION = 256 << 20;
    private static final Options OPTIONS =
            Options.builder().readDebugInformation(false).build();
    private static final String SCRIPT = """
            new A 16
            new B 0x200
            atomic T 24
            buffer M
            new C 8
            new D 8
            root A
            link A B
            link B A
            interior A T 3
            int B C
            link M D
            finalizer C
            pin T
            gc
            unlink A B
            link T A
            unpin T
            gc
            unroot A
            """;

    @TempDir
    Path directory;

    @Test
    void scripts() throws IOException {
        Path file = directory.resolve("script");
        List<String> odd = List.of(
                "",
                "\n",
                "\ngc\n",
                "\nroot M\n",
                "0",
                "-1",
                "0x",
                "0x10000000000",
                "99999999999999999999",
                "#",
                "\u001b[2J",
                "\u2028");
        fuzz("scripts", file, Mutant.ofText(file, SCRIPT, "(?<=\\s)|(?=\\s)", odd));
    }

    @Test
    void manifests() throws IOException {
        Path file = PreciseHeap.write(directory, PreciseHeap.MANIFEST);
        List<String> odd = List.of(
                "",
                "0",
                "1",
                "3",
                "-1",
                "1e9",
                "null",
                "[",
                "\"\"",
                "\"\\n\"",
                "\"i386\"",
                "\"0xffffffffffff\"",
                "\"0x7ffffffffffffff8\"");
        fuzz("manifests", file, Mutant.ofText(file, PreciseHeap.MANIFEST, "(?<=[\\[{,:])|(?=[]},:])", odd));
    }

    @Test
    void describedHeaps() throws IOException {
        fuzz("described heaps", PreciseHeap.write(directory, PreciseHeap.MANIFEST), random -> {
            MemorySegment memory = MemorySegment.ofArray(PreciseHeap.memory());
            for (int left = random.nextInt(100); left >= 0; left--) {
                memory.setAtIndex(
                        ValueLayout.JAVA_LONG_UNALIGNED, random.nextInt(256), 0x10000 + random.nextInt(0x200));
            }
            Files.write(directory.resolve("memory.bin"), memory.toArray(ValueLayout.JAVA_BYTE));
        });
    }

    @Test
    void forgeHeaps() throws IOException {
        Path core = ForgeTest.dump(ForgeTest.build("-DHEAP_BYTES=32768"), 2, directory)
                .core();
        fuzz("Forge heaps", core, Mutant.ofWords(core, ProgramHeader::writable, false, 20));
    }

    @Test
    void headersAndNotes() throws IOException {
        Path core = synthetic(BdwgcLayout.V8_2);
        fuzz("headers and notes", core, Mutant.ofWords(core, header -> header.type() == ProgramHeader.NOTE, true, 3));
    }

    @ParameterizedTest
    @EnumSource(names = {"V8_2", "V8_3_LARGE"})
    void collectorTables(BdwgcLayout layout) throws IOException {
        Path core = synthetic(layout);
        fuzz("tables of " + layout, core, Mutant.ofWords(core, ProgramHeader::writable, false, 6));
    }

    @Test
    void aRealCoreWithItsMallocArena() throws IOException {
        Path core = Dumper.KERNEL.atCrash(Command.of(FormsTest.program().build()), directory);
        fuzz("a real core", core, Mutant.ofWords(core, ProgramHeader::writable, false, 40));
    }

    private Path synthetic(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long finalized = gc.object(gc.object(1));
        gc.finalizer(finalized, 16, true, finalized);
        gc.global(gc.object(gc.object(42), gc.deadObject(1)), gc.mapping(gc.object(2), gc.object(3)));
        gc.weakLink(
                gc.global(0),
                gc.objectOfKind(
                        SyntheticBdwgc.UNCOLLECTABLE, gc.objectOfKind(SyntheticBdwgc.POINTER_FREE, gc.object(4))));
        gc.mainStack(gc.object(5));
        return gc.write(directory.resolve("core"));
    }

    private static void fuzz(String kind, Path file, Mutant mutant) throws IOException {
        int reports = 0;
        List<String> faults = new ArrayList<>();
        for (int seed = 0; seed < TRIALS && faults.size() < 5; seed++) {
            mutant.damage(new SplittableRandom(seed));
            boolean fully = seed % 10 == 0;
            try {
                reports += assertTimeoutPreemptively(MOST_TIME, () -> isReported(file, fully)) ? 1 : 0;
            } catch (RuntimeException | AssertionError fault) {
                Throwable cause = Objects.requireNonNullElse(fault.getCause(), fault);
                faults.add("seed " + seed + ": " + fault + " at "
                        + Stream.of(cause.getStackTrace())
                                .filter(frame -> frame.getClassName().startsWith("dev.gclens"))
                                .limit(5)
                                .toList());
            }
        }
        assertThat(faults).as(kind).isEmpty();
        assertThat(reports).as(kind).isGreaterThan(TRIALS / 20);
        System.out.println(kind + ": " + reports + " reports, " + (TRIALS - reports) + " refusals");
    }

    private static boolean isReported(Path file, boolean fully) {
        try (Snapshot snapshot = Snapshot.open(file, OPTIONS)) {
            assertThat(fully ? snapshot.analyze().check() : snapshot.check()).isNotNull();
            if (fully) {
                assertThat(snapshot.atlas().blocks().tiles()).hasSizeLessThanOrEqualTo(2048);
            }
            return true;
        } catch (SnapshotException refusal) {
            assertThat(refusal).isNotInstanceOf(MissingMemoryException.class);
            assertThat(refusal.getMessage()).contains(": ");
            return false;
        } finally {
            // Each trial has a thread of its own.
            assertThat(((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes())
                    .as("bytes allocated")
                    .isLessThan(MOST_ALLOCATION);
        }
    }
}
