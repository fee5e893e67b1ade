package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import dev.gclens.image.Range;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The corners of the findings, on heaps that are small enough to state whole. */
class FindingsTest {
    private final SyntheticBdwgc gc = new SyntheticBdwgc(BdwgcLayout.V8_2);

    @TempDir
    Path directory;

    @Test
    void countsChildrenAndEachObjectOnce() {
        long shared = gc.object(1);
        gc.global(gc.mapping(gc.object(shared), gc.object(shared)));

        assertThat(check()).containsExactly("error invisible-pointer mmap 3");
    }

    @Test
    void ignoresAHiddenPointerToWhatIsProperlyReachable() {
        long object = gc.object(1);
        gc.global(gc.mapping(object), object);

        assertThat(check()).isEmpty();
    }

    @Test
    void ignoresAHolderThatOnlyGarbageLeadsTo() {
        gc.objectOfKind(SyntheticBdwgc.POINTER_FREE, gc.object(1));

        assertThat(check()).isEmpty();
    }

    @Test
    void ignoresARegisteredWeakLink() {
        long object = gc.object(1);
        long link = gc.mapping(object);
        gc.global(link);
        gc.weakLink(link, object);

        assertThat(check()).isEmpty();
    }

    @Test
    void followsHoldersThatOnlyLostObjectsLeadTo() {
        long inner = gc.objectOfKind(SyntheticBdwgc.POINTER_FREE, gc.object(1, 2, 3));
        gc.global(gc.mapping(gc.object(inner)));

        assertThat(check())
                .containsExactlyInAnyOrder(
                        "error invisible-pointer mmap 2", "error invisible-pointer pointer-free-object 1");
    }

    @Test
    void takesAContainerWithFreeTargetsAsOneDanglingPointer() {
        long kept = gc.object(1);
        gc.global(gc.mapping(gc.deadObject(1), kept, gc.object(2), gc.deadObject(3), kept), kept);

        assertThat(check()).containsExactly("error dangling-pointer mmap 4");
    }

    @Test
    void answersWhatIfARangeWereARoot() {
        long buffer = gc.mapping(gc.object(1));
        gc.global(buffer);

        assertThat(check(Options.builder().root(Range.ofLength(buffer, 8)))).isEmpty();
    }

    @Test
    void answersWhatIfARootWereExcluded() {
        long variable = gc.global(gc.object(gc.object(1)));

        assertThat(check(Options.builder().excludeRoot(Range.ofLength(variable, 8))))
                .containsExactly("error invisible-pointer excluded-root 2");
    }

    @Test
    void takesGarbageAsALeakOnlyWhenAsked() {
        gc.object(gc.object(1));

        assertThat(check(Options.builder().unfreed(true))).containsExactly("error leak unfreed 2");
    }

    @Test
    void failsOnAnyFalseRetentionOverTheUsersLimit() {
        gc.global(
                0x9E37_79B9_7F4A_7C15L, 0x3C6E_F372_FE94_F82AL, gc.object(new long[200]) + 131, 0x5AA6_6D2C_7DDF_743FL);

        assertThat(check(Options.builder().maxFalseRetention(1000)))
                .containsExactly("error false-retention non-pointer-data 1");
    }

    @Test
    void doesNotAccuseAHashTableOfSpareCapacity() {
        long[] buckets = new long[64];
        for (int bucket = 0; bucket < buckets.length; bucket += 2) {
            buckets[bucket] = gc.object(new long[100]);
        }
        gc.global(gc.object(buckets), 32, 64);

        assertThat(check()).isEmpty();
    }

    @Test
    void findsAHolderBehindASlotThatIsOnlyGuessedToBeSpare() {
        long[] items = new long[16];
        Arrays.setAll(items, index -> gc.object(index));
        items[15] = gc.object(gc.mapping(gc.object(1)));
        gc.global(gc.object(items), 2, 16);

        assertThat(check()).containsExactly("error invisible-pointer mmap 1");
    }

    @Test
    void keepsTheFingerprintsThatBaselinesStore() {
        gc.mainStack(gc.mapping(gc.object(1, 2, 3)));

        assertThat(findings(Options.builder()))
                .extracting(Finding::identity)
                .containsExactly(new Fingerprint("2d01861459f0fb29", Set.of("06dd4a6369de146f")));
    }

    @Test
    void blamesSharedClientDataOnlyForTheObjectsThatItPointsTo() {
        long[] listed = {gc.object(1), gc.object(2), gc.object(3)};
        long registry = gc.object(listed);
        for (long object : listed) {
            gc.finalizer(object, 16, false, registry);
        }
        gc.finalizer(gc.object(4), 16, false, registry);

        assertThat(findings(Options.builder())).singleElement().satisfies(finding -> {
            assertThat(finding.message()).startsWith("The client data of 3 finalizers");
            assertThat(finding.stake().objects()).isEqualTo(4);
        });
    }

    @Test
    void givesResultsThatCannotBeChanged() {
        gc.global(gc.mapping(gc.object(1)));
        List<Finding> findings = findings(Options.builder());

        assertThat(findings).isUnmodifiable();
        assertThat(findings.getFirst().path()).isUnmodifiable();
    }

    private List<String> check() {
        return check(Options.builder());
    }

    private List<String> check(Options.Builder options) {
        return findings(options).stream()
                .map(finding -> String.join(
                        " ",
                        finding.severity().label(),
                        finding.rule().label(),
                        finding.cause().label(),
                        "" + finding.stake().objects()))
                .toList();
    }

    private List<Finding> findings(Options.Builder options) {
        try (Snapshot snapshot = Snapshot.open(gc.write(directory.resolve("core")), options.build())) {
            return snapshot.check().findings();
        }
    }
}
