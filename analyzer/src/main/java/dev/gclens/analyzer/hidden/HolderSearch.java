package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.CollectorCalls;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Walks all that the program can reach, from its variables, frames and objects, and gives the holders that it meets. */
final class HolderSearch implements Search {
    private final Doubts doubts;
    private final Subject subject;
    private final Reach reach;
    private final UnscannedWords unscannedWords;
    private final ForeignStacks stacks;
    private final CollectorCalls calls;
    private final List<Holder> found = new ArrayList<>();

    // The chunks, and the runs in mappings, that have suspect words and are not yet holders.
    private final List<Range> runs = new ArrayList<>();
    private Longs chunks = new Longs();

    HolderSearch(Subject subject, Doubts doubts, Targets targets, Reach reach) {
        this.subject = subject;
        this.doubts = doubts;
        this.reach = reach;
        this.unscannedWords = new UnscannedWords(subject, targets, reach);
        this.stacks = new ForeignStacks(subject, reach);
        this.calls = subject.calls();
    }

    /** Variables come before stacks, so that a way begins at a name where it can. */
    @Override
    public void readRoots() {
        for (Root root : subject.collector().roots()) {
            if (root.kind() == RootKind.STATIC_DATA || root.kind() == RootKind.ADDED || root.kind() == RootKind.HOOK) {
                readRoot(root);
            }
        }
        for (Area area : subject.map().areas(Area.Use.STATIC_DATA)) {
            if (!area.isSystemData()) {
                addRuns(Cause.EXCLUDED_ROOT, Holder.Fill.CLEARED, area.range());
            }
        }
        for (Area area : subject.map().areas(Area.Use.THREAD_LOCAL)) {
            // The collector points to each thread's free lists from there, even once the thread has left it.
            RangeSet own = new RangeSet(calls
                    .library()
                    .flatMap(library -> Optional.ofNullable(area.thread())
                            .flatMap(thread -> subject.symbols().threadLocalBlock(thread, library)))
                    .stream()
                    .toList());
            own.gapsIn(area.range()).forEach(range -> addRuns(Cause.THREAD_LOCAL, Holder.Fill.CLEARED, range));
        }
        readReached();
        for (Root root : subject.collector().roots()) {
            if (root.kind() == RootKind.STACK || root.kind() == RootKind.REGISTER) {
                readRoot(root);
            }
        }
        subject.collector().rootSet().unregistered().forEach(this::readThread);
    }

    @Override
    public void readCell(int cell) {
        Heap heap = subject.heap();
        if (!subject.census().isObject(cell) || heap.nextSlot(cell, 0) == CellLayout.OPAQUE) {
            return;
        }
        Range body = subject.body(cell);
        long base = heap.address(cell);
        boolean pointerFree = heap.scanLength(cell) == 0;

        List<Word> refused = new ArrayList<>();
        List<Word> disguised = new ArrayList<>();
        Memory.WordTest isScanned = (slot, _) -> !pointerFree && heap.nextSlot(cell, slot - base) == slot - base;
        Memory.WordTest isUnseen =
                (slot, value) -> !isScanned.test(slot, value) && (slot != base || !calls.isFreeLink(cell, value));
        long suspects = subject.memory().count(body, (slot, value) -> {
            if (isScanned.test(slot, value)) {
                unscannedWords.readScanned(slot, value, false, refused, disguised);
            }
            return isUnseen.test(slot, value) && unscannedWords.readUnscanned(slot, value, true);
        });
        if (suspects > 0) {
            Cause cause = heap.scanLength(cell) > 0 ? Cause.UNSCANNED_WORD : Cause.POINTER_FREE_OBJECT;
            boolean recycled = pointerFree && !subject.census().neverReused();
            add(unscannedWords
                    .hiddenWords(body, isUnseen)
                    .holder(cause, recycled ? Holder.Fill.RECYCLED : Holder.Fill.CLEARED, body, null));
        }
        add(new Holder(Cause.INTERIOR_OFFSET, Holder.Fill.CLEARED, body, refused, null));
        add(new Holder(Cause.DISGUISED, Holder.Fill.CLEARED, body, disguised, null));
    }

    /** Reads on through chunks and mappings until none is left, and gives the holders met since the last call. */
    @Override
    public List<Holder> finish() {
        readReached();
        // Only now are all the pointers known that lead into each of them.
        for (int i = 0; i < chunks.size(); i++) {
            int chunk = (int) chunks.get(i);
            addChunk(chunk, reach.referrer(chunk));
        }
        runs.forEach(this::addMapped);
        chunks = new Longs();
        runs.clear();
        List<Holder> holders = List.copyOf(found);
        found.clear();
        return holders;
    }

    /** The holders that nothing points to. An optimised program may keep no owner of a buffer that it is done with. */
    @Override
    public List<Holder> ownerless() {
        for (int chunk = 0; chunk < subject.malloc().count(); chunk++) {
            long start = subject.malloc().start(chunk);
            boolean beginsWithPointer = !reach.isLive(chunk)
                    && subject.heap().cellAt(subject.memory().wordOr(start, 0)) >= 0;
            if (beginsWithPointer
                    && subject.map().is(start, Area.Use.MALLOC)
                    && unscannedWords.readUnscanned(subject.chunk(chunk), false)) {
                addChunk(chunk, null);
            }
        }
        for (Area area : subject.map().areas(Area.Use.MAPPING)) {
            Mapping mapping = subject.memory().mappingAt(area.range().start());
            if (!reach.isEntered(area) && mapping != null && mapping.writable()) {
                unscannedWords.suspectRuns(area.range(), false).forEach(this::addMapped);
            }
        }
        return finish();
    }

    private void readReached() {
        for (boolean busy = true; busy; ) {
            for (int chunk = reach.nextChunk(); chunk >= 0; chunk = reach.nextChunk()) {
                if (unscannedWords.readUnscanned(subject.chunk(chunk), true)) {
                    chunks.add(chunk);
                }
            }
            Area area = reach.nextArea();
            busy = area != null;
            runs.addAll(area == null ? List.of() : unscannedWords.suspectRuns(area.range(), true));
        }
    }

    private void readRoot(Root root) {
        if (root.register() != null) {
            reach.follow(Word.of(root, 0, root.register().value()));
            return;
        }
        List<Word> refused = new ArrayList<>();
        List<Word> disguised = new ArrayList<>();
        for (Area area : subject.map().areasIn(root.range())) {
            if (area.use() != Area.Use.COLLECTOR && !area.isSystemData()) {
                subject.memory().forEachWord(area.range().intersection(root.range()), (slot, value) -> {
                    if (!doubts.isStale(slot)) {
                        unscannedWords.readScanned(slot, value, root.eager(), refused, disguised);
                    }
                });
            }
        }
        Holder.Fill fill = root.kind() == RootKind.STACK || root.kind() == RootKind.HOOK
                ? Holder.Fill.LEFTOVER
                : Holder.Fill.CLEARED;
        addByVariable(Cause.INTERIOR_OFFSET, root.kind() == RootKind.STACK ? Holder.Fill.FRAMES : fill, refused, 0);
        addByVariable(Cause.DISGUISED, fill, disguised, 0);
    }

    /** A thread that is starting or ending has no frame of the program's, and nothing of the program's to hold. */
    private void readThread(ThreadState thread) {
        long redZone =
                thread.inSystemCall() ? 0 : subject.image().architecture().redZone();
        Area stack = subject.map().at(thread.stackPointer());
        if (stack == null) {
            return;
        }
        Range frames = new Range(thread.stackPointer() - redZone, stack.range().end()).intersection(stack.range());
        boolean isBlocked = subject.isScanned(frames);
        Holder.Fill fill = stacks.runsProgram(thread, frames) && !isBlocked ? Holder.Fill.FRAMES : Holder.Fill.LEFTOVER;
        List<Word> registers = new ArrayList<>();
        for (Register register : thread.registers()) {
            boolean live = register.role() == Register.Role.PRESERVED
                    || (register.role() == Register.Role.SCRATCH && !thread.inSystemCall());
            if (live) {
                reach.follow(Word.in(thread, register));
                if (unscannedWords.isSuspect(register.value())) {
                    registers.add(Word.in(thread, register));
                }
            }
        }
        // A thread that is registering itself holds its own record, in the collector's frames and registers.
        long programFrom = Math.max(frames.start(), calls.framesEnd(thread));
        boolean inCollector = programFrom > thread.stackPointer() + subject.wordSize();
        add(new Holder(
                Cause.UNREGISTERED_THREAD,
                inCollector ? Holder.Fill.LEFTOVER : fill,
                new Range(0, 0),
                registers,
                null));
        if (stack.use() == Area.Use.STACK) {
            addRuns(Cause.UNREGISTERED_THREAD, Holder.Fill.LEFTOVER, new Range(frames.start(), programFrom));
            addRuns(Cause.UNREGISTERED_THREAD, fill, new Range(programFrom, frames.end()));
        }
    }

    private void addRuns(Cause cause, Holder.Fill fill, Range range) {
        for (Range unscanned : subject.unscannedParts(range)) {
            for (Range run : unscannedWords.suspectRuns(unscanned, true)) {
                WordList words = unscannedWords.hiddenWords(run);
                addByVariable(cause, fill, words.words(), words.repeats());
            }
        }
    }

    private void addByVariable(Cause cause, Holder.Fill fill, List<Word> words, long repeats) {
        for (int first = 0, end; first < words.size(); first = end) {
            long start = words.get(first).address();
            long limit = subject.symbols()
                    .at(start)
                    .map(symbol -> symbol.range().end())
                    .orElse(Long.MAX_VALUE);
            end = first + 1;
            while (end < words.size() && words.get(end).address() < limit) {
                end++;
            }
            Range range = new Range(start, words.get(end - 1).address() + subject.wordSize());
            add(new Holder(cause, fill, range, words.subList(first, end), end == words.size() ? repeats : 0, null));
        }
    }

    private void addChunk(int chunk, @Nullable Word referrer) {
        Range range = subject.chunk(chunk);
        Holder holder = unscannedWords.hiddenWords(range).holder(Cause.MALLOC, Holder.Fill.RECYCLED, range, referrer);
        add(stacks.recognise(holder, range));
    }

    private void addMapped(Range run) {
        Range area = Objects.requireNonNull(subject.map().at(run.start())).range();
        Map.Entry<Long, Reach.Entry> entry =
                reach.entriesIn(new Range(area.start(), run.start() + 1)).lastEntry();
        Holder holder = unscannedWords
                .hiddenWords(run)
                .holder(
                        Cause.MMAP,
                        Holder.Fill.RAW,
                        run,
                        entry == null ? null : entry.getValue().word());
        add(stacks.recognise(holder, area));
    }

    private void add(Holder holder) {
        if (!holder.words().isEmpty()) {
            found.add(holder);
        }
    }
}
