package dev.gclens.analyzer;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import dev.gclens.image.elf.ProgramHeader;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code -Dgclens.mutations=N} gives each kind of core N trials, and the cheaper inputs more: 16 N in all. */
class FuzzTest {
    private static final int TRIALS = Integer.getInteger("gclens.mutations", 50);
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
        Trials.run("scripts", 4 * TRIALS, file, Mutant.ofText(file, SCRIPT, "(?<=\\s)|(?=\\s)", odd));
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
        Trials.run(
                "manifests",
                4 * TRIALS,
                file,
                Mutant.ofText(file, PreciseHeap.MANIFEST, "(?<=[\\[{,:])|(?=[]},:])", odd));
    }

    @Test
    void describedHeaps() throws IOException {
        Trials.run("described heaps", 3 * TRIALS, PreciseHeap.write(directory, PreciseHeap.MANIFEST), random -> {
            MemorySegment memory = MemorySegment.ofArray(PreciseHeap.memory());
            for (int left = random.nextInt(100); left >= 0; left--) {
                memory.setAtIndex(
                        ValueLayout.JAVA_LONG_UNALIGNED, random.nextInt(256), 0x10000 + random.nextInt(0x200));
            }
            Files.write(
                    directory.resolve("memory.bin"), memory.toArray(ValueLayout.JAVA_BYTE), StandardOpenOption.WRITE);
        });
    }

    @Test
    void forgeHeaps() throws IOException {
        Path core = ForgeTest.dump(ForgeTest.build("-DHEAP_BYTES=32768"), 2, directory)
                .core();
        Trials.run("Forge heaps", TRIALS, core, Mutant.ofWords(core, ProgramHeader::writable, false, 20));
    }

    @Test
    void headersAndNotes() throws IOException {
        Path core = synthetic(BdwgcLayout.V8_2);
        Trials.run(
                "headers and notes",
                TRIALS,
                core,
                Mutant.ofWords(core, header -> header.type() == ProgramHeader.NOTE, true, 3));
    }

    @ParameterizedTest
    @EnumSource(names = {"V8_2", "V8_3_LARGE"})
    void collectorTables(BdwgcLayout layout) throws IOException {
        Path core = synthetic(layout);
        Trials.run("tables of " + layout, TRIALS, core, Mutant.ofWords(core, ProgramHeader::writable, false, 6));
    }

    @Test
    void aRealCoreWithItsMallocArena() throws IOException {
        Path core = Dumper.KERNEL.atCrash(Command.of(FormsTest.program().build()), directory);
        Trials.run("a real core", TRIALS, core, Mutant.ofWords(core, ProgramHeader::writable, false, 40));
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
}
