package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.marking.Disguises;
import dev.gclens.analyzer.marking.Survey;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import java.util.stream.LongStream;

/**
 * At the end of marking the collector's own marks are the truth. A word can then be at fault only if it points into the
 * heap and yet at nothing marked, and finding those takes no marking, no types and no judging.
 */
public final class Suspects {
    private static final long MIXER = 0x9E37_79B9_7F4A_7C15L;

    private final Subject subject;
    private final Collector collector;
    private final CellSet marks;
    private final Disguises disguises;
    private final PointerFreeCells cells;
    private final Chains chains;
    private final LongStream.Builder found = LongStream.builder();

    private Suspects(Subject subject, CellSet marks) {
        this.subject = subject;
        this.collector = subject.collector();
        this.marks = marks;
        this.disguises = new Disguises(collector);
        this.cells = new PointerFreeCells(collector);
        this.chains = new Chains(collector);
    }

    /** A number for each such word, made of its address and its value, in ascending order. */
    public static long[] in(Subject subject, Survey survey, CellSet marks) {
        Suspects suspects = new Suspects(subject, marks);
        subject.map().areas().forEach(suspects::readArea);
        subject.collector().rootSet().unregistered().forEach(suspects::readThread);
        marks.copy().retainAll(survey.withUnseenAddresses()).forEach(suspects::readCell);
        return suspects.found.build().sorted().toArray();
    }

    private void readArea(Area area) {
        switch (area.use()) {
            case MAPPING, THREAD_LOCAL, STATIC_DATA -> read(area.isSystemData() ? Range.EMPTY : area.range());
            case MALLOC ->
                subject.memory().forEachWord(area.range(), (slot, value) -> {
                    if (missesMarks(value) && subject.malloc().chunkAt(slot) >= 0) {
                        add(slot, value);
                    }
                });
            case HEAP, COLLECTOR, THREAD_DESCRIPTOR, STACK, DEAD_STACK -> {}
        }
    }

    private void readThread(ThreadState thread) {
        long low = thread.stackPointer() - subject.image().architecture().redZone();
        Range stack = subject.threads().stack(thread);
        read(new Range(low, stack.end()).intersection(stack));
        for (Register register : thread.registers()) {
            if (missesMarks(register.value())) {
                add(thread.id(), register.value());
            }
        }
    }

    private void readCell(int cell) {
        if (!subject.census().isObject(cell) || collector.names().isPlainData(cell)) {
            return;
        }
        Range body = subject.body(cell);
        boolean isPointerFree = subject.heap().scanLength(cell) == 0;
        subject.memory().forEachWord(body, (slot, value) -> {
            if (missesMarks(value)
                    && !(isPointerFree && cells.isLink(body, slot, value) && !chains.isProgramsList(cell))) {
                add(slot, value);
            }
        });
    }

    private void read(Range range) {
        subject.memory().forEachWord(range, (slot, value) -> {
            if (missesMarks(value)) {
                add(slot, value);
            }
        });
    }

    private boolean missesMarks(long value) {
        long plain = collector.pointers().mask().apply(value);
        long address = collector.territory().sections().contains(plain) ? plain : disguises.untagged(value);
        int cell = address == 0 ? -1 : subject.heap().cellAt(address);
        return address != 0 && (cell < 0 || !marks.contains(cell));
    }

    private void add(long slot, long value) {
        if (!collector.finalization().weakLinks().contains(slot)) {
            found.add(slot * MIXER + value);
        }
    }
}
