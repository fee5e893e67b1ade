package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Site;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.model.heap.CellSet;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.IntConsumer;
import java.util.stream.LongStream;

/** The malloc chunks that nothing refers to. */
record NativeLeaks(Subject subject, Mentions mentions, CellSet kept, Severities severities) {
    /** From {@code SIGSTKSZ} to the most that runtimes give a signal handler. */
    private static final Range SIGNAL_STACK_SIZES = new Range(8 << 10, 257 << 10);

    Optional<Finding> find() {
        MallocHeap malloc = subject.malloc();
        BitSet leaked = new BitSet();
        BitSet referred = new BitSet();
        long bytes = 0;
        long allBytes = 0;
        for (int chunk = 0; chunk < malloc.count(); chunk++) {
            allBytes += malloc.size(chunk);
            if (!mentions.includes(chunk)
                    && subject.map().is(malloc.start(chunk), Area.Use.MALLOC)
                    && !subject.malloc().isBeingMerged(chunk, subject.memory())) {
                leaked.set(chunk);
                bytes += malloc.size(chunk);
                forEachChild(chunk, referred::set);
            }
        }
        if (leaked.isEmpty()) {
            return Optional.empty();
        }
        Tally tally = new Tally(leaked.cardinality(), bytes);
        boolean mayBeSignalStacks = tally.objects() <= subject.image().threads().size()
                && leaked.stream().allMatch(chunk -> SIGNAL_STACK_SIZES.contains(malloc.size(chunk)));
        BitSet heads = (BitSet) leaked.clone();
        heads.andNot(referred);
        boolean mayBeHeld = KernelHolds.areUnseen(subject);
        Proof proof = mayBeSignalStacks || mayBeHeld ? Proof.GUESS : Proof.LIKELY;
        Severity severity = severities.beside(allBytes - bytes).of(Rule.LEAK, Cause.NATIVE, proof, tally);
        boolean matters = severity != Severity.NOTE;
        List<Call> site =
                subject.sites().commonest(matters ? leaked.stream().mapToLong(malloc::start) : LongStream.empty());
        String owner = matters
                ? new DeadOwners(subject, kept)
                        .describe(heads)
                        .map(text -> " " + text)
                        .orElse("")
                : "";
        int largest = leaked.nextSetBit(0);
        Tally most = Tally.NONE;
        for (int head = heads.isEmpty() ? largest : heads.nextSetBit(0); head >= 0; head = heads.nextSetBit(head + 1)) {
            Tally hanging = take(head, leaked);
            if (hanging.bytes() > most.bytes()) {
                largest = head;
                most = hanging;
            }
        }
        long address = malloc.start(largest);
        String amount = Quantities.count(tally.objects(), "malloc chunk") + " (" + Quantities.bytes(bytes) + ")";
        String below = most.objects() > 1
                ? ", the head of " + Quantities.count(most.objects(), "chunk") + " (" + Quantities.bytes(most.bytes())
                        + ")"
                : "";
        return Optional.of(new Finding(
                        Rule.LEAK,
                        Cause.NATIVE,
                        severity,
                        proof.confidence(),
                        tally,
                        Fingerprint.in(subject.image().program(), Cause.NATIVE),
                        amount + (proof == Proof.GUESS ? " may" : " will") + " never be freed",
                        "No variable, frame, object or other chunk points to them, and the collector does not manage malloc's memory."
                                + owner
                                + (mayBeSignalStacks
                                        ? " Their size would suit a stack given to sigaltstack, which only the kernel holds."
                                        : "")
                                + (mayBeHeld ? KernelHolds.DOUBT : ""),
                        List.of(LeakReport.UNMENTIONED),
                        "free the memory when its owner is done with it, from a finalizer if the owner is a collected object; or allocate it with GC_MALLOC",
                        new Finding.Holder(address, "malloc's heap", null),
                        heads.stream().limit(5).mapToObj(malloc::start).toList(),
                        List.of(
                                Step.sound(
                                        0, "malloc's heap", Quantities.count(Math.max(1, heads.cardinality()), "head")),
                                Step.sound(
                                        address,
                                        "largest: " + Addresses.hex(address),
                                        subject.names().memoryAt(address) + below)))
                .withSites(site.isEmpty() ? List.of() : List.of(new Site(Site.Role.OBJECT, site))));
    }

    /** Removes a head and all that hangs from it from {@code leaked}. */
    private Tally take(int head, BitSet leaked) {
        Longs taken = new Longs();
        taken.add(head);
        leaked.clear(head);
        long bytes = 0;
        for (int i = 0; i < taken.size(); i++) {
            bytes += subject.malloc().size((int) taken.get(i));
            forEachChild((int) taken.get(i), child -> {
                if (leaked.get(child)) {
                    leaked.clear(child);
                    taken.add(child);
                }
            });
        }
        return new Tally(taken.size(), bytes);
    }

    private void forEachChild(int chunk, IntConsumer action) {
        subject.memory().forEachWord(subject.chunk(chunk), (slot, value) -> {
            int child = subject.malloc().chunkAt(value);
            if (child >= 0 && child != chunk) {
                action.accept(child);
            }
        });
    }
}
