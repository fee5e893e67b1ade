package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.evidence.Facts.Sign;
import dev.gclens.analyzer.evidence.Facts.Trait;
import dev.gclens.analyzer.marking.BufferHeader;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.ReturnAddresses;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.StackSlot;
import dev.gclens.image.Addresses;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.model.Family;
import dev.gclens.model.Vitals;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the {@link Facts} about a holder. It is the only part of judging that reads the snapshot's tables. */
final class FactFinder {
    private static final int FRAME_REACH = 4;

    private final Subject subject;
    private final Targets targets;
    private final Referrers referrers;
    private final Fields fields;
    private final HeldWords heldWords;
    private final Map<Cause, Allocator> allocators = new EnumMap<>(Cause.class);
    private final Map<Cause, Peers> peers = new EnumMap<>(Cause.class);
    private final Chains chains;
    private final ReturnAddresses returns;
    private final OwnMarking ownMarking;
    private final EmptyStacks emptyStacks;

    FactFinder(Subject subject, Targets targets, Referrers referrers, Fields fields) {
        this.subject = subject;
        this.targets = targets;
        this.referrers = referrers;
        this.fields = fields;
        this.heldWords = new HeldWords(targets, subject.types(), subject.wordSize());
        this.chains = new Chains(subject.collector());
        this.returns = subject.calls().returnAddresses();
        this.ownMarking = new OwnMarking(subject);
        this.emptyStacks = new EmptyStacks(subject);
        Allocator chunks = MallocChunks.of(subject, targets);
        allocators.put(Cause.MALLOC, chunks);
        allocators.put(Cause.MMAP, new MappedSlots(subject));
        peers.put(Cause.MALLOC, new Peers(targets, referrers, fields, chunks, this::forEachChunk));
        if (subject.collector().family() instanceof Family.Bdwgc) {
            Allocator cells = new PointerFreeCells(subject.collector());
            allocators.put(Cause.POINTER_FREE_OBJECT, cells);
            peers.put(
                    Cause.POINTER_FREE_OBJECT,
                    new Peers(targets, referrers, fields, cells, this::forEachPointerFreeCell));
        }
    }

    Facts about(Holder holder) {
        int cell = subject.heap().cellAt(holder.range().start());
        boolean isCleared = cell >= 0 && subject.heap().scanLength(cell) != 0;
        Allocator allocator = isCleared ? Allocator.NONE : allocators.getOrDefault(holder.cause(), Allocator.NONE);
        List<HeldWord> words = heldWords.of(holder);
        Map<Sign, Set<Long>> signs = new EnumMap<>(Sign.class);
        for (HeldWord word : words) {
            for (Sign sign : Sign.values()) {
                if ((word.isAtFault() || sign == Sign.LINK) && shows(holder, word, sign, allocator)) {
                    signs.computeIfAbsent(sign, _ -> new HashSet<>()).add(word.address());
                }
            }
        }
        Set<Trait> traits = EnumSet.allOf(Trait.class);
        traits.removeIf(trait -> !has(holder, words, trait, allocator));
        return new Facts(
                holder,
                words,
                signs,
                traits,
                length(holder),
                words.stream()
                        .flatMap(word ->
                                Stream.ofNullable(subject.observed().followed().get(word.address())))
                        .findFirst()
                        .map(stack -> subject.describeCode(stack.thread().programCounter() - 1)),
                holder.fill() == Holder.Fill.RECYCLED ? peers.get(holder.cause()) : null);
    }

    private boolean shows(Holder holder, HeldWord word, Sign sign, Allocator allocator) {
        return switch (sign) {
            case LINK -> allocator.isLink(holder.range(), word.address(), word.value());
            case RELEASED -> holder.fill() == Holder.Fill.RAW && allocator.isReleased(word.address());
            case SLACK ->
                word.address() == holder.words().getLast().address()
                        && holder.fill() == Holder.Fill.RECYCLED
                        && allocator.endsInSlack(holder);
            case IN_STRING_OBJECT ->
                holder.fill() == Holder.Fill.RECYCLED && fields.texts().isInStringObject(word.address());
            case ENDS_TEXT ->
                (word.value() & 0xFF) == 0
                        && holder.fill() != Holder.Fill.STATED
                        && Texts.printableBytes(subject.memory().wordOr(word.address() - Long.BYTES, 0)) == Long.BYTES;
            case LOW_BYTE_REPLACED -> holder.fill() == Holder.Fill.RECYCLED && targets.hasLowByteReplaced(word.value());
            case LOW_HALF_REPLACED -> subject.declarations().isEmpty() && hasLowHalfReplaced(holder, word);
            case AMID_FRAME -> holder.fill() == Holder.Fill.RECYCLED && isAmidFrame(holder.range(), word.address());
            case DEAD_SLOT ->
                holder.fill() == Holder.Fill.FRAMES
                        && word.typed() == null
                        && word.word()
                                .slotBy(subject.types())
                                .filter(slot -> slot.use() == StackSlot.Use.DEAD)
                                .isPresent();
            case FREED_BY_HAND -> word.target() == Target.FREE && targets.isFreedByHand(word.value());
            case BLANK_TARGET -> holder.fill() == Holder.Fill.FRAMES && isBlank(targets.cell(word.value()));
            case ENDS_MAPPING ->
                word.value() % subject.heap().blockSize() == 0
                        && isPrograms(subject.map().at(word.value() - 1));
        };
    }

    private boolean has(Holder holder, List<HeldWord> words, Trait trait, Allocator allocator) {
        Range range = holder.range();
        int cell = holder.cause() == Cause.POINTER_FREE_OBJECT ? subject.heap().cellAt(range.start()) : -1;
        boolean isRecycled = holder.fill() == Holder.Fill.RECYCLED;
        return switch (trait) {
            case FROM_SCRIPT -> subject.collector().family() instanceof Family.Scripted;
            case OWN_MARKING -> ownMarking.reads(range.start());
            case PLAIN_DATA ->
                cell >= 0 && (subject.collector().names().isPlainData(cell) || (isRecycled && isOwnedByData(holder)));
            case BEGINS_WITH_TEXT ->
                isRecycled
                        && fields.texts().endsBy(range.start(), words.getFirst().address());
            case BEYOND_BYTE_LENGTH ->
                isRecycled
                        && words.getFirst().address() > range.start()
                        && BufferHeader.bytesInUse(subject.memory(), ownerOf(holder), range.length())
                                <= words.getFirst().address() - range.start();

            case AMONG_LEFTOVERS -> (isRecycled || holder.fill() == Holder.Fill.RAW) && allocator.hasStrayPointers();
            case COVERS_FREED_ARRAY -> isRecycled && !allocator.cleans() && allocator.coversFreedArray(holder);
            case IN_EMPTY_STACK -> holder.fill() == Holder.Fill.RAW && emptyStacks.include(range.start());
            case TAKEN_BACK -> holder.fill() == Holder.Fill.RAW && allocator.hasTakenBack(holder);
            case FLAGS_FAULTY_SLOTS ->
                holder.fill() != Holder.Fill.FRAMES && new Pools(subject.memory()).separatesFaults(range, words);
            case BLANK_SLOTS ->
                holder.fill() != Holder.Fill.FRAMES
                        && !subject.observed().isTraced()
                        && new Pools(subject.memory()).areBlank(words);
            case FRESH_FIRST_WORD -> allocator.overwritesFirstWord(range);
            case HEADS_LIST -> cell >= 0 && words.getFirst().address() == range.start() && chains.isProgramsList(cell);
            case IN_UNLISTED_MODULE -> holder.cause() == Cause.EXCLUDED_ROOT && isInUnlistedModule(range.start());
            case MAY_BE_DEAD -> mayBeDead(range.start(), words.size());
            case IN_NEW_BLOCK -> isInNewBlock(subject.heap().cellAt(range.start()), allocator);
            case KEPT_BY_SCRATCH ->
                cell >= 0
                        && targets.of(range.start()) == Target.STACK_HELD
                        && subject.calls().isOnlyInScratch(cell)
                        && referrers.of(range.start()) == 0;
            case MAY_BE_FREED ->
                holder.fill() == Holder.Fill.RAW && subject.malloc().allocator() == MallocHeap.Allocator.OTHER;
        };
    }

    /** In a collection, garbage that a stray word has revived looks alive, and its old pointers hit anything. */
    private boolean mayBeDead(long holder, int words) {
        int cell = targets.cell(holder);
        boolean isStackHeld = targets.of(holder) == Target.STACK_HELD;
        boolean mayBeRevived = subject.collector().vitals().phase() != Vitals.Phase.IDLE
                && (isStackHeld || subject.collector().rootSet().seenKept() != null);
        return cell >= 0
                && ((isStackHeld && subject.calls().isInHand(cell)) || (mayBeRevived && words < Pattern.CONTAINER));
    }

    /** A small number seldom hits where an object begins, but a flag does, since a block begins there. */
    private static boolean hasLowHalfReplaced(Holder holder, HeldWord word) {
        int low = (int) word.value();
        return word.value() >>> Integer.SIZE != 0
                && (word.isIntact()
                        ? Integer.bitCount(low) <= 1 && holder.words().size() < Pattern.CONTAINER
                        : low >>> Short.SIZE == 0);
    }

    /** As a large number's digits are. */
    private boolean isOwnedByData(Holder holder) {
        int owner = subject.heap().cellAt(ownerOf(holder));
        return owner >= 0
                && subject.heap().scanLength(owner) != 0
                && subject.collector().names().isPlainData(owner);
    }

    /** A closure may well point to a variable on the stack, so that takes two such words. */
    private boolean isAmidFrame(Range holder, long slot) {
        long reach = (long) FRAME_REACH * subject.wordSize();
        Range around = new Range(slot - reach, slot + reach + subject.wordSize()).intersection(holder);
        return fields.count(around, value -> subject.map().is(value, Area.Use.STACK) || returns.includes(value)) >= 2;
    }

    private static boolean isPrograms(@Nullable Area area) {
        return area != null && area.use() != Area.Use.HEAP && area.use() != Area.Use.COLLECTOR;
    }

    /** Nothing has been stored in it, but for a link in a cell that a collection may have taken off its free list. */
    private boolean isBlank(int cell) {
        Range range = cell < 0 ? Range.EMPTY : subject.heap().range(cell);
        boolean mayBeListed = subject.collector().vitals().phase() != Vitals.Phase.IDLE
                && range.length() <= subject.heap().largestSmall();
        long from = range.start() + (mayBeListed ? subject.wordSize() : 0);
        return cell >= 0 && fields.count(new Range(from, range.end()), _ -> true) == 0;
    }

    /**
     * Once a block is in use, some of its cells are on a free list, until a collection drops the lists, or are kept by
     * more than a stack. A large object that is never cleared is the same before and after.
     */
    private boolean isInNewBlock(int cell, Allocator allocator) {
        Heap heap = subject.heap();
        if (cell < 0 || !subject.calls().isInHand(cell)) {
            return false;
        }
        long size = heap.size(cell);
        long block = Addresses.alignDown(heap.address(cell), subject.heap().blockSize());
        boolean mayBeUnready = size > subject.heap().largestSmall()
                ? heap.scanLength(cell) != 0 || allocator.cleans()
                : subject.collector().vitals().phase() == Vitals.Phase.IDLE;
        return mayBeUnready
                && LongStream.range(0, Math.max(1, subject.heap().blockSize() / size))
                        .map(index -> block + index * size)
                        .mapToObj(targets::of)
                        .allMatch(target -> target == Target.LOST || target == Target.STACK_HELD);
    }

    private boolean isInUnlistedModule(long address) {
        List<Root> roots = subject.collector().roots();
        RangeSet data = new RangeSet(
                subject.image().moduleAt(address).map(LoadedModule::data).orElse(List.of()));
        return roots.stream().anyMatch(root -> root.kind() == RootKind.HOOK || root.kind() == RootKind.ADDED)
                && roots.stream().noneMatch(root -> root.kind() != RootKind.HOOK && data.overlaps(root.range()));
    }

    /** The address of a word that points to a buffer's start, or 0. */
    private long ownerOf(Holder holder) {
        Word referrer = holder.referrer();
        long start = holder.range().start();
        long owner = referrer != null
                ? referrer.address()
                : holder.cause() == Cause.POINTER_FREE_OBJECT ? referrers.of(start) : 0;
        return subject.memory().wordOr(owner, 0) == start ? owner : 0;
    }

    private @Nullable BufferHeader length(Holder holder) {
        List<Word> words = holder.words();
        long start = holder.range().start();
        if (words.size() < 2
                || words.getFirst().address() != start
                || words.get(1).address() - start > 2L * subject.wordSize()) {
            return null;
        }
        long owner = ownerOf(holder);
        if (owner == 0) {
            return null;
        }
        Area area = subject.map().at(start);
        boolean isMapped = area != null && area.use() == Area.Use.MAPPING;
        long room = area != null && isMapped
                ? area.range().end() - start
                : holder.range().length();
        return BufferHeader.at(subject.memory(), owner, room, !isMapped)
                .filter(shape -> !isInNoVariable(shape.lengthSlot()) && !isCoincidence(shape, owner, holder))
                .orElse(null);
    }

    /** In a frame, padding before an argument reads as an empty list, and so does a zero beside a loop's counter. */
    private boolean isCoincidence(BufferHeader shape, long owner, Holder holder) {
        return shape.length() == 0
                && subject.map().is(owner, Area.Use.STACK)
                && (shape.lengthSlot() < owner || holder.words().size() >= shape.capacity() - 1);
    }

    private boolean isInNoVariable(long slot) {
        return subject.types().stackSlot(slot).isPresent()
                && subject.types()
                        .wordAt(slot)
                        .filter(word -> word.object().contains(slot) && word.role() != Role.PADDING)
                        .isEmpty();
    }

    private void forEachChunk(Consumer<Range> action) {
        for (int chunk = 0; chunk < subject.malloc().count(); chunk++) {
            action.accept(subject.chunk(chunk));
        }
    }

    private void forEachPointerFreeCell(Consumer<Range> action) {
        Heap heap = subject.heap();
        for (int group = 0; group < heap.groupCount(); group++) {
            long cells = heap.scanLength(group * Heap.GROUP_SIZE) == 0
                    ? subject.census().objectsAmong(group, heap.cellsIn(group))
                    : 0;
            CellSet.forEach(group, cells, cell -> action.accept(subject.body(cell)));
        }
    }
}
