package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.marking.Stake;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Word;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One mistake: the claims that hang from one variable for one cause, and all that is at stake in them. */
final class Loss {
    final Cause cause;
    final Stake stake;
    final List<Claim> claims = new ArrayList<>();
    boolean isDangling;

    /** How many of its objects are kept for now, by a doubtful word. */
    long lucky;

    /** The smallest of the objects that the holders point to. */
    long leastSize = Long.MAX_VALUE;

    /** A word whose target was lost, and its claim. */
    @Nullable
    Word example;

    @Nullable
    Claim exampleClaim;

    Loss(Cause cause, Stake stake) {
        this.cause = cause;
        this.stake = stake;
    }
}
