package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.watch.Triage.Need;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TriageTest {
    private final Triage triage = new Triage();
    private long next;

    @Test
    void aSuspectIsJudgedOnceForAsLongAsItLasts() {
        long[] suspects = fresh(3);
        assertThat(triage.of(suspects, false)).isEqualTo(Need.FULL_CHECK);
        assertThat(triage.of(suspects, false)).isEqualTo(Need.NOTHING_NEW);
        assertThat(triage.of(fresh(0), false)).isEqualTo(Need.NOTHING_NEW);
        assertThat(triage.of(suspects, false)).isEqualTo(Need.FULL_CHECK);
    }

    @Test
    void rareSuspectsAreAlwaysJudged() {
        for (int collection = 0; collection < 1000; collection++) {
            boolean hasOne = collection % 5 == 0;
            assertThat(triage.of(fresh(hasOne ? 1 : 0), false)).isEqualTo(hasOne ? Need.FULL_CHECK : Need.NOTHING_NEW);
        }
    }

    @Test
    void amongSteadyLeftoversOnlyABurstIs() {
        long full = LongStream.range(0, 1000)
                .filter(_ -> triage.of(fresh(10), false) == Need.FULL_CHECK)
                .count();
        assertThat(full).isEqualTo(9);
        assertThat(triage.of(fresh(21), false)).isEqualTo(Need.FULL_CHECK);
    }

    private long[] fresh(int count) {
        return LongStream.generate(() -> next++).limit(count).toArray();
    }
}
