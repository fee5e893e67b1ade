package dev.gclens.analyzer.evidence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Summaries;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each rule that needs no types, on the least heap that it decides, beside the heap that differs and is ruled otherwise. */
class RulesTest {
    private static final long TEXT = 0x00_6465_7470_6563L;
    private static final long HASH = 0x9E37_79B9_7F4A_7C15L;

    private final SyntheticBdwgc gc = new SyntheticBdwgc(BdwgcLayout.V8_2);

    @TempDir
    Path directory;

    @Test
    void aLinkToAnAlikeCellIsTheAllocators() {
        gc.global(gc.atomic(gc.atomic(0, 0), 0));
        assertRuled("allocator-link refutes");
    }

    @Test
    void soIsALinkUnderATag() {
        long cell = gc.atomic(gc.atomic(0, 0) | 7, 0);
        gc.global(cell);
        assertRuled("allocator-link refutes");
    }

    @ParameterizedTest
    @CsvSource({
        "0x7f090e490006, true",
        "0x7f090e000005, true",
        "0x7f090e010000, true",
        "0x7f0900000001, true",
        "0x7f090e3700c0, false",
        "0x7f090e001235, true",
        "0x7f090e001230, false",
        "0x7f0a0e001235, false"
    })
    void aTagMayCoverUpToFourBytesOfALink(long word, boolean isLink) {
        assertThat(PointerFreeCells.isPartlyOverwritten(0x7f09_0e49_c5c0L, word, 8))
                .isEqualTo(isLink);
    }

    @Test
    void soIsALinkOfTheListThatTheBlockWasOnBefore() {
        long next = gc.atomic(new long[7]);
        long cell = gc.atomic(new long[7]);
        gc.core().words(cell, 1, 0, 0, 0, cell + 48, 0, next);
        gc.global(cell);
        assertRuled("allocator-link refutes");
    }

    @Test
    void aListThatRunsAgainstTheAllocatorsOrderIsThePrograms() {
        long head = 0;
        for (int link = 0; link < 60; link++) {
            head = gc.atomic(head, link);
        }
        gc.global(head);
        assertThat(errors()).containsExactly("59 linked-list supports");
    }

    @Test
    void unlessItHasNothingButLinks() {
        long head = 0;
        for (int link = 0; link < 60; link++) {
            head = gc.atomic(head, 0);
        }
        gc.global(head);
        assertRuled("allocator-link refutes");
    }

    @Test
    void aBlockThatTheCollectorIsCuttingUpHasItsOldContents() {
        long[] old = LongStream.generate(this::lost).limit(255).toArray();
        gc.atomic(new long[255]);
        gc.core().register("rip", gc.codeAddress()).register("rbx", gc.atomic(old));
        assertRuled("new-block refutes");
    }

    @Test
    void soHasOneThatItIsYetToClear() {
        gc.object(new long[255]);
        long cell = gc.object(new long[255]);
        gc.core()
                .words(cell + 8 * 255, lost())
                .register("rip", gc.codeAddress())
                .register("rbx", cell);
        assertRuled("new-block refutes");
    }

    @Test
    void whatOnlyTheCollectorsScratchRegisterKeepsIsDead() {
        long cell = gc.atomic(LongStream.generate(this::lost).limit(400).toArray());
        gc.core().register("rip", gc.codeAddress()).register("r11", cell);
        assertRuled("dead-slot refutes");
    }

    @Test
    void aCharacterOverAnOldAddressIsNoTag() {
        long old = gc.object(new long[63]);
        gc.global(gc.malloc(old + 'k', 1, old + '[', 2, old + '+', 3, old + 1, 4));
        assertRuled("copied-leftover refutes");
    }

    @Test
    void soIsAWordAmongTheRemainsOfAFrame() {
        gc.global(gc.malloc(gc.codeAddress(), lost(), gc.codeAddress(), 0));
        assertRuled("copied-leftover refutes");
    }

    @Test
    void aShortHeaderMayCountTheElements() {
        gc.global(gc.atomic(afterNumbers(20, 21)));
        assertThat(errors()).containsExactly("20 filled-array supports");
    }

    @Test
    void aLongRunOfNumbersIsNoHeader() {
        gc.global(gc.atomic(afterNumbers(1, 400)));
        assertThat(errors()).isEmpty();
    }

    @Test
    void aPointerFreeCellsLastWordIsSlack() {
        long cell = gc.atomic(1, 2, 3);
        gc.core().words(cell + 24, lost());
        gc.global(cell);
        assertRuled("slack refutes");
    }

    @Test
    void whatFollowsAStringIsLeftOver() {
        gc.global(gc.malloc(TEXT, lost(), 0));
        assertRuled("beyond-text refutes");
    }

    @Test
    void unlessEachRecordOfAnArrayBeginsWithOne() {
        gc.global(gc.malloc(records(8, index -> new long[] {TEXT, lost()})));
        assertThat(errors()).containsExactly("8 filled-array supports");
    }

    @Test
    void aZeroAfterTextEndsItEvenIfItLeavesAnAddress() {
        long target = lost();
        while ((target & 0xFF) != 0) {
            target = lost();
        }
        gc.global(gc.mapping(1, 0x6465_7470_6563_6361L, target));
        assertRuled("beyond-text refutes");
    }

    @Test
    void slotsBeyondALengthAreSpare() {
        long kept = gc.object(1);
        gc.global(gc.malloc(kept, kept, lost(), lost()), 2, 4, kept);
        assertRuled("beyond-length refutes");
    }

    @Test
    void slotsWithinItAreInUse() {
        gc.global(gc.malloc(lost(), lost(), lost(), lost()), 3, 4);
        assertThat(errors()).containsExactly("3 stated-length supports");
    }

    @Test
    void aLengthMayBeInBytes() {
        gc.global(64, 8, gc.malloc(80, 0, lost(), 24, lost(), 0, 0, 0));
        assertRuled("beyond-length refutes");
    }

    @Test
    void aFlagThatSetsTheLostSlotsApartReleasesThem() {
        long kept = gc.object(1);
        gc.global(
                gc.mapping(records(12, index -> index % 3 == 0 ? new long[] {kept, 1} : new long[] {lost(), 0})), kept);
        assertRuled("released-slot refutes");
    }

    @Test
    void soDoesAFreeListThroughThem() {
        long kept = gc.object(1);
        long pool = gc.mapping(new long[24]);
        gc.core()
                .words(
                        pool,
                        records(
                                12,
                                index -> index < 4
                                        ? new long[] {kept, 0}
                                        : new long[] {lost(), index == 4 ? 0 : pool + 16L * (index - 1)}));
        gc.global(pool, kept);
        assertRuled("released-slot refutes");
    }

    @Test
    void aReleasedSlotOfAVastPoolDoesNotStandForALiveOneWithTheSameTarget() {
        long kept = gc.object(1);
        long lost = lost();
        long pool = gc.mapping(records(70_000, index ->
                new long[] {index < 4 ? kept : lost, index < 4 || index == 69_000 ? 1 : 0}));
        gc.global(pool, kept);
        assertThat(errors()).containsExactly("1 mapped-container supports");
    }

    @ParameterizedTest
    @CsvSource({"0, 1", "20, 0"})
    void aRecordAloneIsNotAccusedAmongChunksThatCopyPointersToKeptObjects(int copies, int errors) {
        long kept = gc.object(1);
        gc.global(kept, gc.malloc(1, lost(), 0), gc.malloc(records(copies + 1, index ->
                new long[] {index == 0 ? 0 : kept})));
        assertThat(errors()).hasSize(errors);
    }

    @ParameterizedTest
    @CsvSource({"-8, empty-stack refutes", "152, mapped-container supports"})
    void aStackWhoseTopIsInItsGuardHasOnlyPoppedValues(int top, String decision) {
        long stack = gc.mapping(records(20, _ -> new long[] {lost()}));
        gc.global(gc.malloc(stack, 0, stack - 8, stack + top, 0));
        assertThat(check().decisions()).map(each -> each.evidence().toString()).containsExactly(decision);
    }

    @Test
    void slotsWithNothingButAPointerAreNeitherAccusedNorPassed() {
        gc.global(gc.mapping(records(12, _ -> new long[] {lost(), 0})));
        assertThat(check().verdict()).isEqualTo(Verdict.INCOMPLETE);
    }

    @Test
    void aLinkThatReallocHasMovedToALargerCellIsStillOne() {
        gc.global(gc.atomic(gc.atomic(0, 0), 0, 0, 0));
        assertRuled("allocator-link refutes");
    }

    @Test
    void aFieldThatIsTheSameInAllSlotsReleasesNone() {
        long kept = gc.object(1);
        gc.global(gc.mapping(records(12, index -> new long[] {index % 3 == 0 ? kept : lost(), 1})), kept);
        assertThat(errors()).containsExactly("8 mapped-container supports");
    }

    @Test
    void aChunkThatWasCutFromAnArrayHasItsStepsOnEitherSide() {
        long[] targets = records(8, index -> new long[] {lost()});
        gc.global(gc.malloc(0, 0, targets[0]), targets[0]);
        gc.global(gc.malloc(Arrays.copyOfRange(targets, 2, 7)));
        assertRuled("freed-array refutes");
    }

    @Test
    void aFreeUncollectableCellWasFreedByHand() {
        long freed = gc.objectOfKind(SyntheticBdwgc.UNCOLLECTABLE, 1) - 16;
        gc.global(gc.mapping(freed, freed - 16, freed - 32, freed - 48), freed + 16);
        assertRuled("freed-by-hand refutes");
    }

    @Test
    void theEndOfAMappingIsNoPointerToTheHeapAboveIt() {
        long first = gc.object(new long[400]);
        gc.core().map(first - 8192, 8192);
        gc.global(gc.malloc(first - 8192, first, 0));
        assertRuled("mapping-end refutes");
    }

    @Test
    void aWordOfClearedMemoryWasStored() {
        long variable = gc.global(lost());
        gc.excludeRoots(variable, variable + 8);
        assertThat(errors()).containsExactly("1 clean-memory supports");
    }

    @Test
    void aWordOfAnUnscannedThreadsFrameIsInUse() {
        gc.unregisteredThread(gc.codeAddress(), lost());
        assertThat(errors()).containsExactly("1 live-frame supports");
    }

    @Test
    void aThreadWithNoFrameOfTheProgramsHoldsNothing() {
        gc.unregisteredThread(lost());
        assertRuled("dead-slot refutes");
    }

    @Test
    void aFieldOfOneRecordCountsWhereMallocHasLeftNoPointers() {
        gc.global(gc.malloc(7, lost(), 0));
        assertThat(errors()).containsExactly("1 record-field supports");
    }

    @Test
    void andIsOpenWhereItHas() {
        long chunk = gc.malloc(7, lost(), 0);
        gc.core().words(chunk + 4096, lost());
        gc.global(chunk);
        assertThat(Summaries.findings(check())).containsExactly("note malloc 1 32");
    }

    @Test
    void anOpenHolderWarnsIfMuchIsAtStake() {
        gc.global(gc.malloc(HASH, gc.object(new long[200_000]), 0));
        assertThat(Summaries.findings(check())).singleElement().asString().startsWith("warning malloc 1 ");
    }

    @ParameterizedTest
    @CsvSource({"15, false, warning", "16, false, note", "16, true, warning"})
    void butNotAmongManyLeftoversUnlessTheProgramHasFaulted(int leftovers, boolean hasFaulted, String severity) {
        gc.global(gc.malloc(HASH, gc.object(new long[200_000]), 0));
        gc.global(records(leftovers, _ -> new long[] {gc.malloc(TEXT, lost(), 0, 0, 0, 0, 0)}));
        if (hasFaulted) {
            gc.core().signal(11, 8);
        }
        assertThat(Summaries.findings(check())).singleElement().asString().startsWith(severity + " malloc 1 ");
    }

    @ParameterizedTest
    @CsvSource({"true, 0", "false, 1"})
    void freedChunksThatMallocIsMergingAreNoLeak(boolean areLinked, int findings) {
        long header = 0;
        for (int i = 0; i < 20; i++) {
            long chunk = gc.malloc(0, 0, 0);
            gc.core().words(chunk, areLinked ? header ^ (chunk >>> 12) : HASH);
            header = chunk - 16;
        }
        gc.global(gc.object(1));
        assertThat(check().findings()).hasSize(findings);
    }

    @Test
    void aPointerInNearlyAllAlikeRecordsIsAField() {
        gc.global(gc.object(records(100, index ->
                new long[] {gc.atomic(HASH * (index + 1), 5, index < 94 ? lost() : 0, 0)})));
        assertThat(errors()).containsExactly("94 alike-holders supports");
    }

    @Test
    void aPointerInAFewOfThemIsChance() {
        gc.global(gc.object(records(1000, index -> new long[] {gc.atomic(index, 5, index < 12 ? lost() : 0, 0)})));
        assertRuled("chance refutes");
    }

    private long lost() {
        return gc.object(1, 2);
    }

    private static long[] records(int count, IntFunction<long[]> record) {
        return IntStream.range(0, count)
                .mapToObj(record)
                .flatMapToLong(LongStream::of)
                .toArray();
    }

    private void assertRuled(String refutation) {
        CheckResult result = check();
        assertThat(result.decisions())
                .extracting(decision -> decision.evidence().toString())
                .containsExactly(refutation);
        assertThat(result.findings()).isEmpty();
    }

    /** The objects of each, and the rule that decided. */
    private List<String> errors() {
        return check().findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .map(finding ->
                        finding.stake().objects() + " " + finding.evidence().getFirst())
                .toList();
    }

    /** A range of numbers, and then 20 pointers. */
    private long[] afterNumbers(long from, long to) {
        return LongStream.concat(
                        LongStream.range(from, to),
                        LongStream.generate(this::lost).limit(20))
                .toArray();
    }

    private CheckResult check() {
        return Summaries.check(gc.write(directory.resolve("core")));
    }
}
