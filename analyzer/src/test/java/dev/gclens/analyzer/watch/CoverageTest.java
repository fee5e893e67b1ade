package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Limit;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class CoverageTest {
    private final Coverage coverage = new Coverage("tests", 0);

    @Test
    void aCollectionThatWasNotSeenOrNotCheckedPreventsAPass() {
        coverage.sawCollection(2, true);
        coverage.checked(Moment.TIMER, OptionalLong.of(2), false);
        assertThat(coverage.limits(true)).isEmpty();

        coverage.sawCollection(4, true);
        coverage.sawCollection(5, false);

        assertThat(coverage.limits(true)).containsExactly(new Limit("2 collections of tests went unchecked.", true));
        assertThat(coverage.checks()).containsEntry(Moment.COLLECTION, 3L);
    }

    @Test
    void theCheckAtExitCoversACollectionThatItCutShort() {
        coverage.checked(Moment.EXIT, OptionalLong.of(2), true);
        assertThat(coverage.limits(true)).isEmpty();

        coverage.checked(Moment.EXIT, OptionalLong.of(2), false);
        assertThat(coverage.limits(true)).hasSize(1);
    }

    @Test
    void aChildAnswersOnlyForItsOwn() {
        coverage.sawCollection(7, false);
        Coverage child = coverage.forChild();

        child.sawCollection(8, true);
        child.checked(Moment.EXIT, OptionalLong.of(8), false);

        assertThat(child.limits(true)).isEmpty();
        assertThat(child.collections()).isOne();
    }

    @Test
    void aLongRunKeepsFewPointsAndItsPeak() {
        for (long collection = 1; collection <= 100_000; collection++) {
            coverage.add(new WatchedProgram.LiveBytes(collection, collection == 31_337 ? 99 : 1));
        }

        assertThat(coverage.liveBytes()).hasSizeBetween(2048, 4096).contains(new WatchedProgram.LiveBytes(31_337, 99));
    }
}
