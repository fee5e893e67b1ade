package dev.gclens.analyzer.profile;

import dev.gclens.image.trace.LiveMemory;
import dev.gclens.image.trace.WatchedProcess;
import dev.gclens.image.trace.linux.Watchpoints;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;

/** All that is gathered from one process while it runs. */
final class Recording {
    /** Stacks are unwound in batches of this many. */
    static final int BATCH = 128;

    private static final int REGISTERS = 4;

    private final WatchedProcess process;
    private final Layout layout;
    private final CellSampler sampler;
    private final CollectionLog collections;

    /** Whether the word that times a collection has had to give up its register. */
    private boolean isCrowded;

    Recording(WatchedProcess process, Layout layout, LiveMemory memory, double share, boolean fromStart) {
        this.process = process;
        this.layout = layout;
        this.sampler = new CellSampler(process, layout, 0.75 * share, fromStart);
        this.collections = new CollectionLog(process, layout, memory, 0.25 * share);
        arm();
    }

    /** The listener hears of the live bytes of some collections, while the process is stopped at the end of marking. */
    void touched(long address, LongConsumer listener) {
        if (isCrowded || address == layout.allocated()) {
            collections.mayHaveBegunUnseen(isCrowded);
        }
        if (address == layout.collections()) {
            collections.collected(sampler, listener);
        } else if (!collections.touched(address)) {
            sampler.touched(address);
        }
        arm();
    }

    void tick() {
        if (sampler.tick()) {
            arm();
            process.spreadWatchpoints();
        }
    }

    CellSampler sampler() {
        return sampler;
    }

    CollectionLog collections() {
        return collections;
    }

    private void arm() {
        List<Watchpoints.Watchpoint> wanted = Stream.of(
                        List.of(new Watchpoints.Watchpoint(layout.collections(), false)),
                        sampler.watched(),
                        collections.watched())
                .flatMap(List::stream)
                .distinct()
                .toList();
        isCrowded = wanted.size() > REGISTERS;
        process.watch(wanted.subList(0, Math.min(REGISTERS, wanted.size())));
    }
}
