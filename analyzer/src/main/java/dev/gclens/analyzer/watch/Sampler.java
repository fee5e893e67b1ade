package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.subject.Observed;
import dev.gclens.image.trace.Tracee;
import dev.gclens.image.trace.copy.ProcessCopy;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;

/** Takes the samples of one process that its allowance, and after that the budget, can pay for. */
final class Sampler implements AutoCloseable {
    private final Tracee process;
    private final History history;
    private final Budget budget;
    private final SampleQueue queue;
    private final SiteRecorder sites;
    private final Allowance allowance = new Allowance();

    /**
     * The latest copy from inside the allocator, not yet examined. Copying costs far less than examining, and this one
     * matters only when the program next lets go of something: it shows what was hidden while the collector could run.
     */
    private Optional<Sample> spare = Optional.empty();

    private long lastCheck = System.nanoTime();

    Sampler(Tracee process, History history, Budget budget, SampleQueue queue, SiteRecorder sites) {
        this.sites = sites;
        this.process = process;
        this.history = history;
        this.budget = budget;
        this.queue = queue;
    }

    long nanosSinceCheck() {
        return System.nanoTime() - lastCheck;
    }

    boolean canAfford(Moment moment) {
        return allowance.hasCheck(moment) || (queue.isIdle() && budget.allowsCheck());
    }

    /** Checks the process if that can be afforded, and says whether it could. */
    boolean offer(Moment moment) {
        boolean affordable = canAfford(moment);
        if (affordable) {
            check(moment, !allowance.takeCheck(moment));
        }
        return affordable;
    }

    /** Checks the process whatever it costs, and says whether it could be copied. */
    boolean insist(Moment moment) {
        return check(moment, false);
    }

    /** A copy at a collection, for the caller to have examined. */
    Optional<Sample> takeAtCollection() {
        close();
        lastCheck = System.nanoTime();
        return take(Moment.COLLECTION, false);
    }

    void offerSpareCopy() {
        boolean isFree = allowance.takeSpareCopy();
        if (isFree || budget.allowsCheck()) {
            close();
            spare = take(Moment.ALLOCATION, !isFree);
        }
    }

    /** Pays for a stop that has been made, and says whether another can be afforded. */
    boolean payForStop() {
        if (allowance.takeStop()) {
            return true;
        }
        budget.chargeStop();
        return budget.allowsStop();
    }

    @Override
    public void close() {
        spare.ifPresent(sample -> sample.copy().close());
        spare = Optional.empty();
    }

    private boolean check(Moment moment, boolean isCharged) {
        if (moment != Moment.COLLECTION && moment != Moment.ALLOCATION) {
            spare.ifPresent(sample -> queue.submit(sample, history));
            spare = Optional.empty();
        }
        close();
        Optional<Sample> taken = take(moment, isCharged);
        taken.ifPresent(sample -> queue.submit(sample, history));
        history.knowledge().takeCleaning().ifPresent(cleaning -> cleaning.applyTo(process, sites));
        lastCheck = System.nanoTime();
        return taken.isPresent();
    }

    private Optional<Sample> take(Moment moment, boolean isCharged) {
        long start = System.nanoTime();
        try {
            ProcessCopy copy = process.copy();
            allowance.copied(copy.copiedBytes());
            boolean seesAllocations = process.canWatch()
                    && history.knowledge().counters().allocated().isPresent();
            Circumstances circumstances = new Circumstances(moment, process.unmapping(), seesAllocations);
            return Optional.of(new Sample(
                    circumstances,
                    copy,
                    isCharged,
                    new Observed(
                            true,
                            moment == Moment.COLLECTION,
                            Cleaning.isJemallocZeroing(process),
                            Map.of(),
                            sites.snapshot())));
        } catch (IOException failure) {
            history.coverage().failed(moment, String.valueOf(failure.getMessage()));
            return Optional.empty();
        } finally {
            budget.chargeCheck(isCharged ? System.nanoTime() - start : 0);
        }
    }
}
