package dev.gclens.model.bdwgc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.catalogue.Workload;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.Collector;
import dev.gclens.model.ModelOptions;
import dev.gclens.model.Prediction;
import dev.gclens.model.Vitals;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.open.CollectorSearch;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Heaps whose survivors are known by design, also in the layouts of 8.3 and LARGE_CONFIG, which no package has. */
class KnownHeapTest {
    @TempDir
    Path directory;

    private ProcessImage image;
    private Collector collector;

    @AfterEach
    void closeImage() {
        image.close();
    }

    @ParameterizedTest
    @EnumSource
    void recognisesTheLayout(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long object = gc.object(1);
        gc.global(object);

        assertThat(keptIn(gc)).containsExactly(object);
        assertThat(collector.vitals().version()).isEqualTo(layout.name().startsWith("V8_3") ? "8.3" : "8.2");
        assertThat(collector.vitals().settings()).contains(layout.hasThreads() ? "threads" : "no threads");
        assertThat(collector.vitals().phase()).isEqualTo(Vitals.Phase.IDLE);
        assertThat(collector.blindSpots()).extracting(BlindSpot::effect).isSubsetOf(BlindSpot.Effect.NONE);
    }

    @ParameterizedTest
    @EnumSource
    void startsFromEachKindOfRoot(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long onStack = gc.object(1);
        long inAddedRange = gc.object(2);
        long inUncollectable = gc.object(3);
        gc.mainStack(onStack);
        long mapping = gc.mapping(inAddedRange, gc.object(4));
        gc.addRoots(mapping, mapping + 8);
        long excluded = gc.global(gc.object(5));
        gc.excludeRoots(excluded, excluded + 8);
        long uncollectable = gc.objectOfKind(SyntheticBdwgc.UNCOLLECTABLE, inUncollectable);

        assertThat(keptIn(gc)).containsExactlyInAnyOrder(onStack, inAddedRange, inUncollectable, uncollectable);
    }

    @ParameterizedTest
    @EnumSource
    void scansWhatDescriptorsSelect(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long selected = gc.object(1);
        long farIn = gc.object(2);
        long[] manyWords = new long[3000];
        manyWords[2999] = farIn;
        long large = gc.object(manyWords);
        long pointerFree = gc.objectOfKind(SyntheticBdwgc.POINTER_FREE, gc.object(3));
        long secondWordOnly = gc.objectOfKind(gc.newKind(1L << 62 | 1), gc.object(4), selected);
        gc.global(large + 20_000, pointerFree, secondWordOnly);

        assertThat(keptIn(gc)).containsExactlyInAnyOrder(large, farIn, pointerFree, secondWordOnly, selected);
    }

    @ParameterizedTest
    @EnumSource
    void acceptsOnlyRegisteredOffsetsOutsideStacks(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout, false);
        long displaced = gc.object(1, 2);
        long onStack = gc.object(3, 4);
        gc.registerDisplacement(3);
        gc.global(displaced + 3, gc.object(5, 6) + 8);
        gc.mainStack(onStack + 8);

        assertThat(keptIn(gc)).containsExactlyInAnyOrder(displaced, onStack);
    }

    @ParameterizedTest
    @EnumSource(names = {"V8_2", "V8_3"})
    void readsThreadRecords(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long ofRegistered = gc.object(1);
        long ofBlocked = gc.object(2);
        gc.registeredThread(ofRegistered);
        gc.unregisteredThread(gc.object(3));
        gc.blockedThread(ofBlocked, gc.object(4));
        long free = gc.threadLocalFreeCell(40);

        assertThat(keptIn(gc)).containsExactlyInAnyOrder(ofRegistered, ofBlocked);
        assertThat(addresses(collector.census().listed())).contains(free);
    }

    @ParameterizedTest
    @EnumSource(names = {"V8_2", "V8_3"})
    void takesNoTableAfterAThreadRecordForFreeLists(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long[] table = new long[30];
        Arrays.setAll(table, _ -> gc.object(0, 0, 0, 0, 0));
        gc.afterThreadRecord(table);
        gc.global(table);

        assertThat(keptIn(gc)).hasSize(table.length);
        assertThat(addresses(collector.census().listed())).doesNotContain(table[3]);
    }

    @ParameterizedTest
    @EnumSource
    void keepsWhatFinalizersNeedButNotWhatLinksName(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long child = gc.object(1);
        long ordered = gc.object(child);
        long unordered = gc.object(2);
        long clientData = gc.object(3);
        gc.finalizer(ordered, 16, true, clientData);
        gc.finalizer(unordered, 16, false, 0);
        long weak = gc.object(4);
        gc.weakLink(gc.mapping(weak), weak);

        assertThat(keptIn(gc)).containsExactlyInAnyOrder(ordered, child, unordered, clientData);
    }

    @ParameterizedTest
    @EnumSource
    void knowsCellsThatAwaitSweeping(BdwgcLayout layout) {
        SyntheticBdwgc gc = new SyntheticBdwgc(layout);
        long garbage = gc.object(1);
        long dead = gc.deadObject(2);

        assertThat(keptIn(gc)).isEmpty();
        assertThat(addresses(collector.census().dead())).contains(dead).doesNotContain(garbage);
    }

    @ParameterizedTest
    @EnumSource
    void keepsEveryObjectOfAWorkload(Workload workload) {
        assertThat(keptIn(workload.dump(3000, directory))).hasSize(workload == Workload.HASH_TABLE ? 3001 : 3000);
    }

    private List<Long> keptIn(SyntheticBdwgc gc) {
        return keptIn(gc.write(directory.resolve("core")));
    }

    /** The program's objects that the next collection keeps. */
    private List<Long> keptIn(Path core) {
        image = Snapshots.open(core, ImageOptions.DEFAULTS);
        collector = CollectorSearch.find(image, Symbols.of(image), ThreadMemory.of(image), ModelOptions.DEFAULTS);
        CellSet kept = Prediction.of(collector, collector.marker()).kept();
        return addresses(kept.removeAll(collector.census().internal())
                .removeAll(collector.census().listed()));
    }

    private List<Long> addresses(CellSet cells) {
        List<Long> addresses = new ArrayList<>();
        cells.forEach(cell -> addresses.add(collector.heap().address(cell)));
        return addresses;
    }
}
