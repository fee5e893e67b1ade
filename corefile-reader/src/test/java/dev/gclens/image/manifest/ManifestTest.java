package dev.gclens.image.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.InputFormat;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Register;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.ThreadState;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.image.open.Input;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ManifestTest {
    @TempDir
    Path directory;

    private Path folder;

    @BeforeEach
    void writeMemory() throws IOException {
        folder = Files.createDirectory(directory.resolve("raw"));
        Example.writeMemory(folder);
    }

    @Test
    void readsTheManualsExampleFromAFileAFolderOrAnArchive() throws IOException {
        Path manifest = write(Example.text());
        Command.of("tar", "czf", "raw.tgz", "raw").in(directory).output();

        assertMeetsSchema(manifest);
        for (Path form : List.of(manifest, folder, directory.resolve("raw.tgz"))) {
            assertIsTheExample(form);
        }
    }

    @Test
    void toleratesHowPeopleTypeIt() throws IOException {
        assertIsTheExample(write("\ufeff\n// by hand\n"
                + Example.text()
                        .replace("0x7f", "0X7F")
                        .replace("rbx", "RBX")
                        .replace("x86-64", "x86_64")
                        .replace("16]", "16,]")
                        .replace("  ", "\t")
                        .replace("\n", "\r\n\r\n")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "version": 1       | "version": 2       | line 2: this gclens reads only version 1
            "version": 1,      | ''                 | line 1: the object that starts here lacks "version"
            x86-64             | sparc              | line 3: there is no architecture "sparc"
            "demo",            | "demo"             | line 5: this is not valid JSON
            "program"          | "programme"        | line 4: there is no field "programme" here
            "0x10000", "file"  | "10000", "file"    | line 6: found 10000 where a whole number such as
            heap.bin           | absent.bin         | line 6: absent.bin cannot be read
            heap.bin           | ../outside         | line 6: ../outside is not a regular file within
            heap.bin           | link               | line 6: link is not a regular file within
            "0x20000", "size"  | "0x10ff8", "size"  | line 7: the region overlaps 0x10000-0x11000
            "offset": 2048     | "offset": 2049     | line 8: the region needs 4097 bytes of its file
            "size": "0x100000",| ''                 | line 9: the region needs either
            "0x20100"          | 256                | line 11: the range ends before it starts
            "rbx"              | "rsp"              | line 14: the stack pointer lies outside the stack
            "size": 8,         | "size": 4,         | line 20: an element of Vector is too small
            "name": "Vector"   | "name": "Pair"     | line 20: the type Pair is declared twice
            "size": 96         | "size": 9000       | line 23: the object at 0x10020 lies outside the saved
            "type": "Pair"     | "type": "pair"     | line 24: the object at 0x10000 has a type that is not declared
            "size": 24         | "size": 20         | line 24: the object at 0x10000 needs a size of at least 24
            "size": 24         | "size": 33         | line 24: the object at 0x10000 overlaps another
            "0x7f410"          | "0x7f800"          | line 26: 0x7f800-0x7f808 lies outside the saved
            "0x7f410"          | "0x7f7fc"          | line 26: the root slot 0x7f7fc is off a word
            ["0x10000"]        | ["0x10018"]        | line 27: no object lies at 0x10018
            """)
    void namesAMistakeWithItsLine(String right, String wrong, String message) throws IOException {
        Files.createSymbolicLink(folder.resolve("link"), Files.write(directory.resolve("outside"), new byte[4096]));
        Path manifest = write(Example.text().replace(right, wrong));

        assertThatThrownBy(() -> Snapshots.read(manifest, ImageOptions.DEFAULTS))
                .isInstanceOf(SnapshotException.class)
                .hasMessageStartingWith(manifest + ", " + message);
    }

    @Test
    void readsWhatAProgramWritesOfItself() throws IOException {
        Program program = Program.of("self.c", """
                #include "raw_snapshot.h"
                int main(void) {
                    char *text = strdup("in the heap");
                    printf("%ld %ld", (long)text, (long)&text);
                    write_raw_snapshot();
                }
                """).and(Program.source("raw-snapshot/raw_snapshot.h"));
        String[] printed =
                Command.of(program.withoutLibgc().build()).in(folder).output().split(" ", -1);
        long text = Long.parseLong(printed[0]);
        long variable = Long.parseLong(printed[1]);

        assertMeetsSchema(folder.resolve("manifest.json"));
        try (ProcessImage image = Snapshots.open(folder, ImageOptions.DEFAULTS)) {
            assertThat(image.memory().text(image.memory().word(variable), 99)).hasValue("in the heap");
            assertThat(image.modules())
                    .extracting(LoadedModule::name)
                    .startsWith("self")
                    .contains("libc.so.6");
            assertThat(ThreadMemory.of(image).stack(image.threads().getFirst()).contains(variable))
                    .isTrue();
            assertThat(MallocHeap.of(image, Symbols.of(image), ThreadMemory.of(image), RangeSet.EMPTY)
                            .chunkAt(text))
                    .isNotNegative();
        }
    }

    private static void assertIsTheExample(Path path) {
        Input.OfProcess snapshot = (Input.OfProcess) Snapshots.read(path, ImageOptions.DEFAULTS);
        try (ProcessImage image = snapshot.image()) {
            assertThat(image.program()).isEqualTo("demo");
            assertThat(image.memory().word(0x7f010)).isEqualTo(42);
            assertThat(image.memory().word(0x90000)).isZero();
            ThreadState thread = image.threads().getFirst();
            assertThat(thread.stackPointer()).isEqualTo(0x7f400);
            assertThat(thread.registers()).contains(new Register("rbx", 3, Register.Role.PRESERVED, 0x10020));
        }
        Manifest manifest = snapshot.manifest().orElseThrow();
        assertThat(manifest.roots()).containsExactly(new NamedRange(new Range(0x20000, 0x20100), "globals"));
        assertThat(manifest.exclusions()).containsExactly(new Range(0x20080, 0x200c0));
        assertThat(manifest.stacks()).isEqualTo(Map.of(1, new Range(0x7f400, 0x7f800)));

        HeapDescription heap = manifest.heap().orElseThrow();
        assertThat(heap.collector()).isEqualTo("demo-gc");
        assertThat(heap.types())
                .containsExactly(
                        new ObjectType("Pair", List.of(8L, 16L), Optional.empty()),
                        new ObjectType("Vector", List.of(), Optional.of(new ObjectType.Elements(16, 8, List.of(0L)))));
        assertThat(heap.rootSlots()).containsExactly(new NamedRange(new Range(0x7f410, 0x7f418), "main: pairs"));
        assertThat(heap.unmanaged()).containsExactly(new NamedRange(new Range(0x20400, 0x20800), "C buffer"));
        ObjectTable objects = heap.objects();
        assertThat(List.of(0, 1).stream()
                        .map(id -> "%x %d %d %b"
                                .formatted(
                                        objects.address(id), objects.size(id), objects.type(id), objects.isPinned(id))))
                .containsExactly("10000 24 0 true", "10020 96 1 false");
        assertThat(objects.count()).isEqualTo(2);
    }

    private static void assertMeetsSchema(Path manifest) throws IOException {
        String schema = Files.readString(Tools.projectRoot().resolve("docs/schemas/manifest.schema.json"));
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(schema)
                        .validate(Files.readString(manifest), InputFormat.JSON))
                .isEmpty();
    }

    private Path write(String text) throws IOException {
        return Files.writeString(folder.resolve("manifest.json"), text);
    }
}
