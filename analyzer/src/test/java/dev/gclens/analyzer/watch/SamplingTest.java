package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SamplingTest {
    private long now;

    @Test
    void aProgramThatCanAlwaysBeCheckedIsSlowedByAboutASixth() {
        Budget budget = new Budget(() -> now);
        long ownTime = 10_000_000_000L;
        for (long step = 0; step < ownTime / 10_000; step++) {
            now += 10_000;
            if (budget.allowsCheck()) {
                budget.chargeCheck(30_000_000);
                now += 30_000_000;
            }
            if (budget.allowsStop()) {
                budget.chargeStop();
                now += Budget.STOP_NANOS;
            }
        }

        assertThat((double) now / ownTime).isBetween(1.15, 1.2);
    }

    @Test
    void aLargeProcessGetsNoChecksOutsideTheBudget() {
        Allowance allowance = new Allowance();
        assertThat(allowance.takeCheck(Moment.COLLECTION)).isTrue();

        allowance.copied(1 << 30);

        assertThat(allowance.takeCheck(Moment.COLLECTION)).isFalse();
        assertThat(allowance.takeSpareCopy()).isFalse();
    }

    @Test
    void theLatestCopyIsNeverFarBehindTheAllocations() {
        HeapFill fill = new HeapFill();
        List<Long> checks = new ArrayList<>();
        long latestCopy = 0;
        for (long count = 256; fill.isWatching(); count += 256) {
            HeapFill.Due due = fill.wrote(count);
            latestCopy = due == HeapFill.Due.NOTHING ? latestCopy : count;
            assertThat(latestCopy).isGreaterThanOrEqualTo(count / 2);
            if (due == HeapFill.Due.CHECK) {
                checks.add(count);
            }
        }

        assertThat(checks).hasSizeBetween(3, 6);
    }
}
