package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.finalization.Finalizer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.Stream;

/** The dead objects whose finalizers have yet to run, and the malloc chunks that they hold. */
public final class DeadWrappers {
    private DeadWrappers() {}

    public static List<Finalizer> of(Subject subject, Reachability reachability) {
        Finalization finalization = subject.collector().finalization();
        return Stream.concat(
                        finalization.registered().stream()
                                .filter(finalizer ->
                                        !reachability.prediction().possible().contains(finalizer.cell())
                                                && !reachability.alive().contains(finalizer.cell())),
                        finalization.queued().stream()
                                .filter(finalizer -> !reachability.rooted().contains(finalizer.cell())))
                .toList();
    }

    /** Adds to {@code taken} the chunks that hang from a finalizer's object, and gives the bytes of those that are new. */
    public static long take(Subject subject, Finalizer finalizer, BitSet taken) {
        Deque<Range> waiting = new ArrayDeque<>(List.of(subject.body(finalizer.cell())));
        long bytes = -waiting.element().length();
        while (!waiting.isEmpty()) {
            bytes += waiting.element().length();
            subject.memory().forEachWord(waiting.remove(), (_, value) -> {
                int chunk = subject.malloc().chunkAt(value);
                if (chunk >= 0 && !taken.get(chunk)) {
                    taken.set(chunk);
                    waiting.add(subject.chunk(chunk));
                }
            });
        }
        return bytes;
    }
}
