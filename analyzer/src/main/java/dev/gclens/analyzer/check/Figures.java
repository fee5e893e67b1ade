package dev.gclens.analyzer.check;

import dev.gclens.analyzer.marking.Stages;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.CollectorSummary;
import dev.gclens.analyzer.result.Crash;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Addresses;
import dev.gclens.image.FatalSignal;
import dev.gclens.image.Range;
import dev.gclens.model.Collector;
import dev.gclens.model.Territory;
import dev.gclens.model.Vitals;
import dev.gclens.model.heap.Heap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The figures that every report has. */
public final class Figures {
    private Figures() {}

    public static HeapFigures heap(Stages stages) {
        Collector collector = stages.subject().collector();
        Heap heap = collector.heap();
        long[] objects = new long[CellState.values().length];
        long[] bytes = new long[objects.length];
        for (int group = 0; group < heap.groupCount(); group++) {
            for (CellState state :
                    List.of(CellState.REACHABLE, CellState.POSSIBLE, CellState.UNREACHABLE, CellState.INTERNAL)) {
                int count = Long.bitCount(stages.cellsIn(group, state));
                objects[state.ordinal()] += count;
                bytes[state.ordinal()] += count * heap.size(group * Heap.GROUP_SIZE);
            }
        }
        Function<CellState, Tally> tally = state -> new Tally(objects[state.ordinal()], bytes[state.ordinal()]);
        Territory territory = collector.territory();
        long size = territory.sections().length();
        long unmapped = territory.unmapped().length();
        long blackListed = territory.blackListed().length();
        long used = 0;
        for (long part : bytes) {
            used += part;
        }
        return new HeapFigures(
                size,
                tally.apply(CellState.REACHABLE),
                tally.apply(CellState.POSSIBLE),
                tally.apply(CellState.UNREACHABLE),
                tally.apply(CellState.INTERNAL),
                Math.max(0, size - used - unmapped - blackListed),
                unmapped,
                blackListed);
    }

    public static CollectorSummary collector(Vitals vitals) {
        return new CollectorSummary(
                vitals.name(),
                vitals.version(),
                vitals.runtime(),
                vitals.settings(),
                vitals.phase().name().toLowerCase(Locale.ROOT),
                vitals.collections(),
                vitals.bytesSinceCollection(),
                vitals.threshold());
    }

    /** Null unless a signal ended the program. */
    public static @Nullable Crash crash(Stages stages) {
        Subject subject = stages.subject();
        FatalSignal signal = subject.image().fatalSignal();
        if (signal == null) {
            return null;
        }
        String place = signal.faultAddress().isPresent()
                ? place(stages, signal.faultAddress().getAsLong())
                : "";
        return new Crash(signal.name(), subject.names().thread(signal.threadId()), signal.faultAddress(), place);
    }

    private static String place(Stages stages, long address) {
        Subject subject = stages.subject();
        int cell = subject.heap().cellAt(address);
        if (cell < 0) {
            return subject.names().memoryAt(address);
        }
        Range range = subject.heap().range(cell);
        return Quantities.bytes(address - range.start()) + " into the "
                + stages.state(cell).label() + " cell at " + Addresses.hex(range.start()) + ", of "
                + Quantities.bytes(range.length());
    }
}
