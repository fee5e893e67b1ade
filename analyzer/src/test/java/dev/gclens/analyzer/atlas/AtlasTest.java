package dev.gclens.analyzer.atlas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.data.Percentage.withPercentage;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.atlas.AddressSpace.Region;
import dev.gclens.analyzer.atlas.AddressSpace.Role;
import dev.gclens.analyzer.atlas.BlockMap.Part;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.fixtures.catalogue.Build;
import dev.gclens.fixtures.catalogue.Fault;
import dev.gclens.fixtures.catalogue.Workload;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AtlasTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({"MAPPED_TABLE, AT_RISK", "POPPED_STACK, FALSELY_KEPT", "CHECKSUMS, FALSELY_KEPT"})
    void whatAFindingIsAboutHasAPartOfItsOwn(Fault fault, Part part) {
        try (Snapshot snapshot = Snapshot.open(fault.dump(Build.O0, directory).core(), Options.DEFAULTS)) {
            Finding finding = snapshot.check().findings().getFirst();
            Atlas atlas = snapshot.atlas();

            assertAgree(atlas.blocks(), snapshot.check().heap());
            // A stray word on the stack may keep a few objects more.
            assertThat(bytes(atlas.blocks(), part)).isCloseTo(finding.stake().bytes(), withPercentage(2));
            assertThat(atlas.addressSpace().regions())
                    .filteredOn(region -> region.findings().contains(finding.fingerprint()))
                    .singleElement()
                    .extracting(Region::role)
                    .isEqualTo(part == Part.AT_RISK ? Role.UNSCANNED : Role.HEAP);
        }
    }

    @Test
    void aLargeHeapHasLargerTilesAndNoMore() {
        try (Snapshot snapshot = Snapshot.open(Workload.HASH_TABLE.dump(500_000, directory), Options.DEFAULTS)) {
            BlockMap map = snapshot.atlas().blocks();

            assertThat(map.tileBytes()).isGreaterThan(4096);
            assertThat(map.tiles()).hasSizeBetween(Tiling.MAX_TILES / 2, Tiling.MAX_TILES);
            assertAgree(map, snapshot.check().heap());
        }
    }

    @Test
    void minorRangesFoldAndLoseNothing() {
        List<RootRange> ranges = new ArrayList<>();
        for (long page = 0; page < 50_000; page++) {
            long start = 0x1000_0000 + page * 8192;
            ranges.add(new RootRange(
                    start, start + 4096, "mapping", "m" + page, false, page % 9999 == 7 ? 3 : 0, Tally.NONE));
        }

        List<Region> regions = Regions.of(new RangeSet(List.of(new Range(0x1000, 0x2000))), ranges, List.of());

        assertThat(regions).hasSizeLessThanOrEqualTo(2 * Regions.MAX_APART + 1);
        assertThat(regions.stream().mapToLong(Region::bytes).sum()).isEqualTo(50_001L * 4096);
        assertThat(regions.getFirst().role()).isEqualTo(Role.HEAP);
        assertThat(regions)
                .filteredOn(region -> region.pointers() > 0)
                .extracting(Region::name)
                .containsExactly("m7", "m10006", "m20005", "m30004", "m40003");
    }

    private static void assertAgree(BlockMap map, HeapFigures heap) {
        assertThat(bytes(map, Part.values())).isEqualTo(heap.sizeBytes());
        assertThat(bytes(map, Part.LIVE, Part.FALSELY_KEPT))
                .isEqualTo(heap.reachable().bytes());
        assertThat(bytes(map, Part.GARBAGE, Part.AT_RISK))
                .isEqualTo(heap.unreachable().bytes());
        assertThat(bytes(map, Part.FREE, Part.SCATTERED)).isEqualTo(heap.freeBytes());
        assertThat(bytes(map, Part.BLACK_LISTED)).isEqualTo(heap.blackListedBytes());
        assertThat(map.tiles()).isSortedAccordingTo(Comparator.comparingLong(BlockMap.Tile::address));
    }

    private static long bytes(BlockMap map, Part... parts) {
        long bytes = 0;
        for (BlockMap.Tile tile : map.tiles()) {
            for (Part part : parts) {
                bytes += tile.bytes().getOrDefault(part, 0L);
            }
        }
        return bytes;
    }
}
