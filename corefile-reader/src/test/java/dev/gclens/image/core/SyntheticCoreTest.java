package dev.gclens.image.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.fixtures.synthetic.Machine;
import dev.gclens.fixtures.synthetic.SyntheticCore;
import dev.gclens.image.FatalSignal;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.MissingMemoryException;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.open.Snapshots;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SyntheticCoreTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void readsMemoryThreadsAndTheSignal(Machine machine) {
        SyntheticCore core = new SyntheticCore(machine).map(0x10000, 4096).words(0x10008, 0xfeedfaceL);
        core.thread(9, 0x10800, 0x10900).signal(11, 0x18).thread(12, 0x10400).thread(3, 0x10200);

        try (ProcessImage image = open(write(core))) {
            assertThat(image.architecture().name()).isEqualTo(machine.name());
            assertThat(image.memory().word(0x10008)).isEqualTo(0xfeedfaceL);
            assertThat(image.threads()).extracting(ThreadState::id).containsExactly(9, 3, 12);
            assertThat(image.threads().getFirst())
                    .extracting(ThreadState::stackPointer, ThreadState::threadPointer, ThreadState::hasVectorRegisters)
                    .containsExactly(0x10800L, 0x10900L, true);
            assertThat(image.fatalSignal()).isEqualTo(new FatalSignal("SIGSEGV", 9, OptionalLong.of(0x18)));
        }
    }

    @Test
    void keepsSavedUntouchedAndMissingApart() throws IOException {
        SyntheticCore core = small().map(0x20000, 4096, SyntheticCore.WRITABLE, 0);
        core.map(0x30000, 4096, SyntheticCore.WRITABLE, 0).file(0x30000, 4096, "/dev/zero (deleted)", 0);
        core.map(0x40000, 8192, SyntheticCore.READ_ONLY, 4096).file(0x40000, 8192, "/data", 0);
        core.file(0x50000, 4096, "/omitted", 8192).map(0x60000, 8192);

        try (ProcessImage image = open(shorten(write(core), 4096))) {
            assertThat(image.memory().mappings())
                    .extracting(m -> m.range() + " " + m.content() + " " + m.path() + " " + m.fileOffset())
                    .containsExactly(
                            "0x10000-0x11000 SAVED null 0",
                            "0x20000-0x21000 UNTOUCHED null 0",
                            "0x30000-0x31000 MISSING null 0",
                            "0x40000-0x41000 SAVED /data 0",
                            "0x41000-0x42000 MISSING /data 4096",
                            "0x50000-0x51000 MISSING /omitted 8192",
                            "0x60000-0x61000 SAVED null 0",
                            "0x61000-0x62000 MISSING null 0");
            assertThat(image.memory().word(0x20000)).isZero();
            assertThatThrownBy(() -> image.memory().word(0x61000)).isInstanceOf(MissingMemoryException.class);
            assertThat(image.remarks())
                    .satisfiesExactly(
                            remark -> assertThat(remark).contains("cut short, and holds 75%", "ulimit -c unlimited"),
                            remark -> assertThat(remark).contains("shared", "coredump_filter"));
        }
    }

    @Test
    void readsBeyondFourGibibytesAndPassesOverHoles() {
        long far = 0x1_0000_0000L + (5L << 30);
        try (ProcessImage image =
                open(write(small().map(0x1_0000_0000L, 6L << 30).words(far, 42)))) {
            Range huge = image.memory().mappings().getLast().range();
            assertThat(image.memory().worthScanning(huge).stream()
                            .mapToLong(Range::length)
                            .sum())
                    .isLessThan(16 << 20);
            Map<Long, Long> words = new HashMap<>();
            image.memory().forEachWord(huge, words::put);
            assertThat(words).isEqualTo(Map.of(far, 42L));
        }
    }

    @Test
    void readsMoreSegmentsThanTheHeaderCanCountEvenIfCutShort() throws IOException {
        SyntheticCore core = small();
        for (long i = 0; i < 70_000; i++) {
            core.map(0x100000 + 8192 * i, 4096, SyntheticCore.WRITABLE, 0);
        }
        Path file = write(core);
        for (int lost : new int[] {0, 64}) {
            try (ProcessImage image = open(shorten(file, lost))) {
                assertThat(image.memory().mappings()).hasSize(70_001);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"2696, 1152, 1664", "2440, 896, 1408"})
    void findsWideRegistersInIntelsAndAmdsLayout(int size, int upperHalves, int highRegisters) {
        ByteBuffer area =
                ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).putLong(512, 0xe7);
        area.putLong(160 + 3 * 16 + 8, 1)
                .putLong(576 + 16, 2)
                .putLong(upperHalves + 32, 3)
                .putLong(highRegisters + 120, 4);

        try (ProcessImage image = open(write(small().note("LINUX", RegisterSets.X86_XSTATE, area.array())))) {
            assertThat(image.threads().getFirst().registers())
                    .filteredOn(register -> register.value() != 0)
                    .extracting(register -> register.name() + "=" + register.value())
                    .containsExactly("rsp=67584", "xmm3[1]=1", "ymm1[2]=2", "zmm1[4]=3", "zmm17[7]=4");
        }
    }

    @Test
    void readsResidentSizes() {
        byte[] pair = ByteBuffer.allocate(16)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(0x10000)
                .putLong(4096)
                .array();
        try (ProcessImage image = open(write(small().note(CoreNotes.GCLENS, CoreNotes.RESIDENT_SIZES, pair)))) {
            assertThat(image.memory().mappings().getFirst().residentBytes()).hasValue(4096);
        }
    }

    @Test
    void refusesACoreThatCouldLackAThread() throws IOException {
        Path file = shorten(write(small()), 8192 - 600);
        assertThatThrownBy(() -> open(file)).hasMessageContaining("cut short before the end of its list of threads");
    }

    private static SyntheticCore small() {
        return new SyntheticCore().map(0x10000, 4096).thread(1, 0x10800);
    }

    private Path write(SyntheticCore core) {
        return core.write(directory.resolve("core"));
    }

    private static Path shorten(Path file, long bytes) throws IOException {
        try (RandomAccessFile content = new RandomAccessFile(file.toFile(), "rw")) {
            content.setLength(content.length() - bytes);
        }
        return file;
    }

    private static ProcessImage open(Path file) {
        return Snapshots.open(file, ImageOptions.DEFAULTS);
    }
}
