package dev.gclens.analyzer.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each rule by which the collector rejects a word, in heaps whose every word is known. */
class VerdictsTest {
    private final SyntheticBdwgc gc = new SyntheticBdwgc(BdwgcLayout.V8_2);

    @TempDir
    Path directory;

    @Test
    void namesTheRuleThatLeavesAWordUnscanned() {
        long target = gc.object(1);
        long full = gc.object(1);
        gc.core().words(full + 8, target);
        long typed = gc.objectOfKind(gc.newKind(1L << 62 | 1), target, 0);
        long atomic = gc.objectOfKind(SyntheticBdwgc.POINTER_FREE, target);
        long garbage = gc.object(target);
        long excluded = gc.global(target);
        gc.excludeRoots(excluded, excluded + 8);
        long unaligned = gc.global(full, typed, atomic) + 4;
        long mapping = gc.mapping(target);

        try (Snapshot snapshot = open(gc)) {
            assertThat(text(snapshot, excluded)).contains("outside every root (static data");
            assertThat(text(snapshot, mapping)).contains("outside every root (anonymous mapping");
            assertThat(text(snapshot, unaligned)).contains("does not lie on a word boundary");
            assertThat(text(snapshot, full + 8)).contains("its cell's last word");
            assertThat(text(snapshot, target))
                    .contains(
                            "is unreachable",
                            "descriptor leaves it out",
                            "is pointer-free",
                            "its own cell is unreachable",
                            "outside every root (anonymous mapping");
            assertThat(text(snapshot, garbage)).contains("No word of the process points to it");
        }
    }

    @Test
    void namesTheRuleThatRefusesAValue() {
        SyntheticBdwgc exact = new SyntheticBdwgc(BdwgcLayout.V8_2, false);
        exact.registerDisplacement(16);
        long object = exact.object(1, 2, 3, 4, 5, 6);
        long words = exact.global(object + 8, object + 16, (object | 4095) - 7, 12345);

        try (Snapshot snapshot = open(exact)) {
            assertThat(text(snapshot, words)).contains("bad offset: it points 8 bytes into an object");
            assertThat(snapshot.why(Addresses.hex(words + 8)).retained()).isEqualTo(new Tally(1, 48));
            assertThat(text(snapshot, words + 16)).contains("past the last cell of a block");
            assertThat(text(snapshot, words + 24))
                    .contains("outside the plausible-heap window")
                    .doesNotContain("12345", "3039");
        }
    }

    @Test
    void thePathIsTheShortestWordByWord() {
        long target = gc.object(1);
        long near = gc.object(0, 0, 0, target);
        long variables = gc.global(gc.object(gc.object(target)), near);

        try (Snapshot snapshot = open(gc)) {
            assertThat(snapshot.why(Addresses.hex(target)).path())
                    .extracting(Step::address)
                    .containsExactly(0L, variables + 8, near + 24);
        }
    }

    @Test
    void aRangeAloneKeepsWhatNoOtherReaches() {
        long shared = gc.object(1);
        gc.global(gc.object(gc.object(shared)));
        gc.mainStack(gc.object(shared));
        long mapping = gc.mapping(gc.object(shared, gc.object(1)));

        try (Snapshot snapshot = open(gc)) {
            assertThat(snapshot.roots())
                    .filteredOn(root -> root.alone().objects() > 0)
                    .extracting(
                            RootRange::kind,
                            RootRange::scanned,
                            root -> root.alone().objects())
                    .containsExactlyInAnyOrder(
                            tuple("static-data", true, 2L), tuple("stack", true, 1L), tuple("mapping", false, 2L));
        }
        Options scanned = Options.builder().root(Range.ofLength(mapping, 8)).build();
        try (Snapshot snapshot = Snapshot.open(directory.resolve("core"), scanned)) {
            assertThat(snapshot.why(Addresses.hex(mapping)).retained().objects())
                    .isEqualTo(2);
        }
    }

    private Snapshot open(SyntheticBdwgc heap) {
        return Snapshot.open(heap.write(directory.resolve("core")), Options.DEFAULTS);
    }

    private static String text(Snapshot snapshot, long address) {
        Explanation answer = snapshot.why(Addresses.hex(address));
        return answer.headline() + "\n" + String.join("\n", answer.notes());
    }
}
