package dev.gclens.analyzer.watch;

import java.util.Arrays;

/**
 * Decides which collections of one process need the full check, by the suspects that none has judged. A program whose
 * memory is full of leftovers has a few new ones at every collection, and a full check of each would take minutes.
 */
final class Triage {
    /** A full check is paid for by this many collections without a new suspect. */
    private static final int PRICE = 4;

    private long[] judged = {};
    private long credit = 8 * PRICE;
    private long mostJudged;

    /** What is to become of a collection. */
    enum Need {
        NOTHING_NEW,
        FULL_CHECK,
        /** It stays unchecked, and its suspects stay new. */
        TOO_COSTLY
    }

    /** The suspects are in ascending order. */
    Need of(long[] suspects, boolean isCheckedAnyway) {
        long news = Arrays.stream(suspects)
                .filter(suspect -> Arrays.binarySearch(judged, suspect) < 0)
                .count();
        boolean isFree = news == 0 || isCheckedAnyway || news > 2 * mostJudged;
        if (!isFree && credit < PRICE) {
            return Need.TOO_COSTLY;
        }
        credit += news == 0 ? 1 : isFree ? 0 : -PRICE;
        mostJudged = Math.max(mostJudged, news);
        judged = suspects;
        return news == 0 && !isCheckedAnyway ? Need.NOTHING_NEW : Need.FULL_CHECK;
    }
}
