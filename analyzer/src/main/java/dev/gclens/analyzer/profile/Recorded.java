package dev.gclens.analyzer.profile;

import dev.gclens.analyzer.check.Examination;
import dev.gclens.analyzer.load.LoadedHeap;
import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.retention.Keepers;
import dev.gclens.analyzer.retention.ObjectTypes;
import dev.gclens.analyzer.retention.Retention;
import dev.gclens.analyzer.subject.CallNames;
import dev.gclens.analyzer.subject.Observed;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.CallStack;
import dev.gclens.image.debug.DebugInfo;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;

/**
 * One process's recording, once it is over.
 *
 * @param allocated all the bytes that the collector counted meanwhile
 */
record Recorded(List<Sample> samples, CollectionLog log, Duration duration, long allocated) {
    /** Programs that free this share of their bytes by hand are told what that does to the figures. */
    private static final double MUCH_FREED = 0.1;

    static Recorded of(Recording recording) {
        CollectionLog log = recording.collections();
        return new Recorded(
                recording.sampler().finish(),
                log,
                log.elapsed(),
                recording.sampler().allocated());
    }

    /**
     * A snapshot, and when it was taken.
     *
     * @param collection the number of the one that had just marked, or else of the next
     * @param isWhole whether all of its heap was allocated during the recording
     */
    record Moment(Examination heap, long collection, boolean isWhole) {}

    /** The moment of a snapshot from after the recording. */
    Moment end(LoadedHeap snapshot, boolean isWhole) {
        return new Moment(snapshot.examine(Observed.NOTHING), log.lastNumber() + 1, isWhole);
    }

    /**
     * The stacks must have been unwound.
     *
     * @param code names their addresses
     * @param collection the one to give the live bytes of; empty for the end
     */
    AllocationProfile profile(Moment moment, DebugInfo code, OptionalLong collection, List<Limit> more) {
        Examination heap = moment.heap;
        Subject subject = heap.subject();
        Keepers keepers = new Retention(
                        subject, heap.reachability(), heap.doubts(), new ObjectTypes(subject, heap.reachability()))
                .keepers();
        // No collection has looked at the latest samples, but the snapshot shows which of them the next one would free.
        samples.stream()
                .filter(sample -> collection.isEmpty()
                        && sample.isKeptBy(moment.collection)
                        && keepers.at(sample.cell).isEmpty())
                .forEach(sample -> sample.died = moment.collection);
        Estimate estimate = new Estimate(samples, collection.orElse(moment.collection), log.entries());
        estimate.join(keepers, moment.collection, moment.isWhole);
        CallNames names = new CallNames(code, subject.calls());
        Map<CallStack, List<Call>> named = new HashMap<>();
        Function<Sample, List<Call>> calls = sample ->
                named.computeIfAbsent(sample.calls, stack -> names.programs(code.unwind(stack, Integer.MAX_VALUE)));
        List<Limit> limits = new ArrayList<>(more);
        limits.addAll(limits());
        code.remarks().forEach(remark -> limits.add(new Limit(remark, false)));
        return new AllocationProfile(
                subject.image().program(),
                duration,
                log.seen(),
                collection,
                estimate.stacks(calls),
                estimate.sites(calls),
                log.entries().stream().map(CollectionLog.Entry::point).toList(),
                limits);
    }

    private List<Limit> limits() {
        List<Limit> limits = new ArrayList<>();
        if (log.missed() > 0) {
            limits.add(new Limit(
                    Quantities.count(log.missed(), "collection")
                            + " went unseen, so some dead samples may count as live.",
                    false));
        }
        if (log.freedBytes() > MUCH_FREED * allocated) {
            limits.add(new Limit(
                    "The program freed " + Quantities.bytes(log.freedBytes()) + " with GC_free or GC_realloc. A sample"
                            + " whose cell was used again before the next collection counts as live if its successor is.",
                    false));
        }
        if (!samples.isEmpty()
                && samples.stream()
                        .allMatch(sample ->
                                sample.calls instanceof CallStack.Unwound(List<Long> code) && code.size() < 2)) {
            limits.add(new Limit(
                    "No stack could be unwound: install elfutils' libdw (libdw1 on Debian), and keep the program's .eh_frame.",
                    false));
        }
        return limits;
    }
}
