package dev.gclens.analyzer.retention;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.RetentionPath;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.oracle.RandomHeap;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import dev.gclens.image.Addresses;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RetainersTest {
    private final SyntheticBdwgc gc = new SyntheticBdwgc(BdwgcLayout.V8_2);

    @TempDir
    Path directory;

    @Test
    void groupsAlikeSiblingsAndFoldsChains() {
        long[] elements = new long[40];
        Arrays.setAll(elements, _ -> gc.object(gc.objectOfKind(SyntheticBdwgc.POINTER_FREE, 1)));
        long list = 0;
        for (int i = 0; i < 100; i++) {
            list = gc.object(list, 0);
        }
        gc.mainStack(gc.object(gc.object(elements), list, 0, 0, 0));

        assertThat(outline()).isEqualTo("""
                stack of thread 1: 182
                 48-byte object: 182
                  100 × 32-byte object: 100
                  large object: 81
                   40 × 16-byte object: 80
                    40 × 16-byte pointer-free object: 40
                """);
    }

    @Test
    void foldsAChainOfTwoKindsOfLink() {
        long chain = 0;
        for (int i = 0; i < 500; i++) {
            chain = gc.object(gc.object(chain, 0));
        }
        gc.mainStack(chain);

        assertThat(outline())
                .endsWith("  998 × 16-byte object and 32-byte object: 998\n")
                .hasLineCount(4);
    }

    @Test
    void aFinalizerKeepsOnlyWhatNothingElseDoes() {
        long live = gc.object(1);
        gc.mainStack(live);
        gc.finalizer(live, 16, true, 0);
        gc.finalizer(gc.object(gc.object(1), 0), 32, true, 0);

        assertThat(outline()).contains("awaiting finalization: 2\n", "stack of thread 1: 1\n");
    }

    @Test
    void aWideTreeIsCutToABoundedSizeThatStillAddsUp() {
        gc.mainStack(varied(5, 0));

        try (Snapshot snapshot = open()) {
            assertAddsUp(snapshot);
            assertThat(all(snapshot.analyze().retainers()))
                    .hasSizeBetween(4000, 6000)
                    .anyMatch(retainer -> retainer.name().endsWith("smaller retainers"));
        }
    }

    /** The other figure comes from marking the heap again without the object. */
    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5})
    void anObjectRetainsWhatWouldBeFreedWithoutIt(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long[] objects = new long[300];
        Arrays.setAll(objects, _ -> gc.object(new long[2 + random.nextInt(12)]));
        for (int i = 1; i < objects.length; i++) {
            gc.core().words(objects[i - 1], objects[i + random.nextInt(Math.min(3, objects.length - i))]);
            gc.core().words(objects[i] + 8, objects[random.nextInt(random.nextInt(40) == 0 ? objects.length : i)]);
        }
        gc.global(objects[0], objects[random.nextInt(objects.length)]);

        try (Snapshot snapshot = open()) {
            assertAddsUp(snapshot);
            assertThat(all(snapshot.analyze().retainers()))
                    .filteredOn(retainer -> retainer.address() != 0)
                    .hasSizeGreaterThan(3)
                    .allSatisfy(retainer -> assertThat(retainer.retained())
                            .isEqualTo(snapshot.why(Addresses.hex(retainer.address()))
                                    .retained()));
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void whyGivesTheSameFigureWithTheDominatorsAtHand(long seed) {
        Path core = RandomHeap.on(Libgc.SYSTEM).observe(seed, directory).core();
        try (Snapshot fresh = Snapshot.open(core, Options.DEFAULTS);
                Snapshot loaded = Snapshot.open(core, Options.DEFAULTS)) {
            List<Cell> largest = loaded.objects(ObjectQuery.OBJECTS.sortedBy(ObjectQuery.Order.RETAINED))
                    .page(0, 200);

            assertThat(largest).hasSize(200).allSatisfy(cell -> {
                String address = Addresses.hex(cell.address());
                assertThat(loaded.why(address).retained())
                        .isEqualTo(fresh.why(address).retained());
            });
        }
    }

    @ParameterizedTest
    @EnumSource(RandomHeap.Option.class)
    void accountsForEveryObjectOfARealHeapWithAllTheCollectorsCorners(RandomHeap.Option option) {
        try (Snapshot snapshot = Snapshot.open(
                RandomHeap.on(Libgc.SYSTEM).observe(1, directory, option).core(),
                Options.DEFAULTS.withoutDebugInformation())) {
            assertAddsUp(snapshot);
        }
    }

    /** A tree in which no object is like a sibling or its parent. */
    private long varied(int levels, int sibling) {
        long[] words = new long[6 + 2 * (levels % 2 * 6 + sibling)];
        for (int child = 0; child < 6 && levels > 0; child++) {
            words[child] = varied(levels - 1, child);
        }
        return gc.object(words);
    }

    private static void assertAddsUp(Snapshot snapshot) {
        Tally reachable = snapshot.check().heap().reachable();
        List<Retainer> roots = snapshot.analyze().retainers();
        assertThat(sum(roots.stream().map(Retainer::retained))).isEqualTo(reachable);
        assertThat(sum(all(roots).map(Retainer::own))).isEqualTo(reachable);
        assertThat(sum(snapshot.profile().paths().stream().map(RetentionPath::objects)))
                .isEqualTo(reachable);
    }

    private static Tally sum(Stream<Tally> tallies) {
        return tallies.reduce(Tally.NONE, Tally::plus);
    }

    private static Stream<Retainer> all(List<Retainer> retainers) {
        return retainers.stream().flatMap(retainer -> Stream.concat(Stream.of(retainer), all(retainer.children())));
    }

    private String outline() {
        try (Snapshot snapshot = open()) {
            return outline(snapshot.analyze().retainers());
        }
    }

    private static String outline(List<Retainer> retainers) {
        StringBuilder text = new StringBuilder();
        for (Retainer retainer : retainers) {
            text.append(retainer.name() + ": " + retainer.retained().objects() + "\n");
            text.append(outline(retainer.children()).indent(1));
        }
        return text.toString();
    }

    private Snapshot open() {
        return Snapshot.open(gc.write(directory.resolve("core")), Options.DEFAULTS);
    }
}
