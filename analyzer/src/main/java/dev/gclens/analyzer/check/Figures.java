package dev.gclens.analyzer.check;

import dev.gclens.analyzer.crash.Diagnosis;
import dev.gclens.analyzer.marking.Reachability;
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
import dev.gclens.model.Territory;
import dev.gclens.model.Vitals;
import dev.gclens.model.heap.Heap;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The figures that every report has. */
public final class Figures {
    private Figures() {}

    public static HeapFigures heap(Reachability reachability) {
        Tally reachable = tally(reachability, CellState.REACHABLE);
        Tally possible = tally(reachability, CellState.POSSIBLE);
        Tally unreachable = tally(reachability, CellState.UNREACHABLE);
        Tally internal = tally(reachability, CellState.INTERNAL);
        Territory territory = reachability.collector().territory();
        long size = territory.sections().length();
        long unmapped = territory.unmapped().length();
        long blackListed = territory.blackListed().length();
        long used = reachable.plus(possible).plus(unreachable).plus(internal).bytes();
        long free = Math.max(0, size - used - unmapped - blackListed);
        return new HeapFigures(size, reachable, possible, unreachable, internal, free, unmapped, blackListed);
    }

    private static Tally tally(Reachability reachability, CellState state) {
        Heap heap = reachability.collector().heap();
        long objects = 0;
        long bytes = 0;
        for (int group = 0; group < heap.groupCount(); group++) {
            int count = Long.bitCount(reachability.cellsIn(group, state));
            objects += count;
            bytes += count == 0 ? 0 : count * heap.size(group * Heap.GROUP_SIZE);
        }
        return new Tally(objects, bytes);
    }

    public static CollectorSummary collector(Reachability reachability) {
        Vitals vitals = reachability.collector().vitals();
        return new CollectorSummary(
                vitals.name(),
                vitals.version(),
                vitals.runtime(),
                vitals.settings(),
                vitals.phase().name().toLowerCase(Locale.ROOT),
                vitals.collections(),
                vitals.bytesSinceCollection(),
                vitals.threshold(),
                FamilyFigures.of(reachability));
    }

    /** Null unless a signal ended the program. */
    public static @Nullable Crash crash(Subject subject, Reachability reachability, Optional<Diagnosis> diagnosis) {
        FatalSignal signal = subject.image().fatalSignal();
        if (signal == null) {
            return null;
        }
        String place = signal.faultAddress().isPresent()
                ? place(subject, reachability, signal.faultAddress().getAsLong())
                : "";
        return new Crash(
                signal.name(),
                subject.names().thread(signal.threadId()),
                signal.faultAddress(),
                place,
                diagnosis.map(Diagnosis::explanation).orElse(""),
                diagnosis.filter(Diagnosis::blames).isPresent());
    }

    private static String place(Subject subject, Reachability reachability, long address) {
        int cell = subject.heap().cellAt(address);
        if (cell < 0) {
            return subject.names().memoryAt(address);
        }
        Range range = subject.heap().range(cell);
        return Quantities.bytes(address - range.start()) + " into the "
                + reachability.state(cell).label() + " cell at " + Addresses.hex(range.start()) + ", of "
                + Quantities.bytes(range.length());
    }
}
