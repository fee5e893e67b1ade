package dev.gclens.model.bdwgc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.model.LibgcCode;
import dev.gclens.model.Territory;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Maps out the collector's memory: its heap, the scratch pages that hold its records, and its variables. */
final class Bookkeeping {
    /** Longer than any header. */
    private static final int HEADER = 600;

    /** Static variables that a program linked with libgc.a shows by name, besides those that begin with GC_. */
    private static final List<String> LOCAL_VARIABLES = List.of("last_addr", "first_thread", "first_crtn");

    private final Tables tables;
    private final Variables variables;
    private final RangeSet sections;
    private final List<Range> scratch = new ArrayList<>();

    Bookkeeping(Tables tables, Variables variables) {
        this.tables = tables;
        this.variables = variables;
        this.sections = new RangeSet(tables.sections().sections());
    }

    Territory territory() {
        addScratch();

        List<Range> blackLists = findBlackLists(new RangeSet(scratch));
        scratch.addAll(blackLists);
        scratch.addAll(tables.sections().allMemory(tables.memory(), tables.geometry()));
        List<Range> bookkeeping = new ArrayList<>();
        for (Range range : Range.union(scratch)) {
            bookkeeping.addAll(sections.gapsIn(range));
        }
        RangeSet unmapped = new RangeSet(tables.headers().unmapped());
        return new Territory(
                sections,
                new RangeSet(bookkeeping),
                RangeSet.EMPTY,
                ownVariables(),
                window().orElse(extent()),
                unmapped,
                blackListed(blackLists));
    }

    /** The bounds of the plausible heap, if the variables that hold them can be found. */
    Optional<Range> window() {
        Range window = new Range(
                variables.word("GC_least_plausible_heap_addr").orElse(0),
                variables.word("GC_greatest_plausible_heap_addr").orElse(0));
        return window.contains(extent()) ? Optional.of(window) : Optional.empty();
    }

    private Range extent() {
        return new Range(
                sections.ranges().getFirst().start(),
                sections.ranges().getLast().end());
    }

    private void addScratch() {
        Geometry geometry = tables.geometry();
        Headers headers = tables.headers();
        long page = 0;
        for (int block = 0; block < headers.count(); block++) {
            if (headers.header(block) / tables.geometry().block() != page) {
                page = headers.header(block) / tables.geometry().block();
                addPages(headers.header(block), HEADER);
            }
        }
        for (long header : headers.freeHeaders()) {
            addPages(header, HEADER);
        }
        Set<Long> spare = new HashSet<>();
        for (long header = tables.field(tables.arrays().spareHeadersField(), 0); header != 0 && spare.add(header); ) {
            addPages(header, HEADER);
            header = tables.field(header, 0);
        }
        for (long bottom : tables.top().bottoms().values()) {
            addPages(bottom, geometry.words(geometry.bottomWords()));
        }
        for (KindTable.Entry kind : tables.kinds().kinds()) {
            addPages(kind.sweepLists(), geometry.words(geometry.sizeClasses()));
        }
        addPages(tables.top().empty(), geometry.words(geometry.bottomWords()));
        addPages(
                tables.arrays().markStack().start(), tables.arrays().markStack().length());
        addPages(
                tables.sections().entries().start(), tables.sections().entries().length());
        if (tables.release().keepsTablesInArrays()) {
            addPages(tables.arrays().parallelMarkStack(), parallelMarkStackBytes());
        } else {
            findParallelMarkStack();
        }
    }

    /** Before 8.2 a variable that is not exported points to the collecting thread's share of a parallel mark. */
    private void findParallelMarkStack() {
        RangeSet known = new RangeSet(scratch);
        for (Range holders : tables.variables()) {
            tables.memory().forEachWord(holders, (_, start) -> {
                if (start % tables.geometry().block() == 0
                        && !sections.contains(start)
                        && !known.contains(start)
                        && tables.memory().has(start, parallelMarkStackBytes())
                        && hasMarkEntries(start)) {
                    addPages(start, parallelMarkStackBytes());
                }
            });
        }
    }

    private long parallelMarkStackBytes() {
        return tables.geometry().words(2L * tables.geometry().block());
    }

    /** An entry is a cell's address and its block's descriptor, unless the block has been reused since. */
    private boolean hasMarkEntries(long start) {
        int inHeap = 0;
        int described = 0;
        for (int word = 0;
                tables.geometry().words(word) < parallelMarkStackBytes() && tables.field(start, word) != 0;
                word += 2) {
            int block = tables.headers().blockAt(tables.field(start, word));
            long descriptor = tables.field(start, word + 1);
            inHeap += block >= 0 ? 1 : 0;
            described += block >= 0
                            && descriptor != 0
                            && descriptor == tables.headers().descriptor(block)
                    ? 1
                    : 0;
        }
        return described > 0 && 4 * described >= inHeap;
    }

    /** Scratch memory comes in whole pages, which the collector shares with nobody. */
    private void addPages(long start, long length) {
        Range pages = new Range(
                Addresses.alignDown(start, tables.geometry().block()),
                Addresses.alignUp(start + 1, tables.geometry().block()));
        Range wanted = length > HEADER
                ? new Range(
                        pages.start(),
                        Addresses.alignUp(start + length, tables.geometry().block()))
                : pages;
        boolean known = !scratch.isEmpty() && scratch.getLast().contains(wanted);
        if (!known && start > 0 && tables.image().moduleAt(start).isEmpty()) {
            boolean follows = !scratch.isEmpty() && scratch.getLast().end() == wanted.start();
            scratch.add(follows ? new Range(scratch.removeLast().start(), wanted.end()) : wanted);
        }
    }

    /** The old and the growing black list are equal bitmaps in scratch memory, whose pointers are neighbours. */
    private List<Range> findBlackLists(RangeSet known) {
        long length =
                (tables.roots().largeConfig() ? 1 << 21 : tables.geometry().isSmallConfig() ? 1 << 15 : 1 << 18) / 8;
        List<Range> lists = new ArrayList<>();
        for (Range holders :
                tables.release() == Release.V8_3 ? List.of(tables.arrays().head()) : tables.variables()) {
            tables.memory().forEachWord(holders, (slot, first) -> {
                Range one = Range.ofLength(first, length);
                Range other = Range.ofLength(tables.field(slot, 1), length);
                boolean close = !one.overlaps(other) && Math.abs(first - other.start()) <= 2 * length + (128 << 10);
                if (close && mayBeBlackList(one, known) && mayBeBlackList(other, known)) {
                    lists.add(one);
                    lists.add(other);
                }
            });
        }
        return lists;
    }

    private boolean mayBeBlackList(Range range, RangeSet known) {
        Range inner = new Range(
                range.start() + tables.geometry().block(),
                range.end() - tables.geometry().block());
        Range around = new Range(range.start() - 2 * range.length(), range.end() + 2 * range.length());
        if (range.start() % tables.geometry().granule() != 0
                || !tables.memory().has(range.start(), range.length())
                || sections.overlaps(range)
                || known.overlaps(inner)
                || !(known.overlaps(around) || sections.overlaps(around))
                || tables.image().moduleAt(range.start()).isPresent()) {
            return false;
        }
        // In a static program, two buffers of the program's own could pass for them; a bitmap holds no heap addresses.
        return tables.memory()
                .find(range, extent(), (_, value) -> Long.bitCount(value) > 8 && sections.contains(value))
                .isEmpty();
    }

    private RangeSet blackListed(List<Range> lists) {
        List<Range> blocks = new ArrayList<>();
        for (Range list : new LinkedHashSet<>(lists)) {
            BitSet bits = BitSet.valueOf(tables.memory().bytes(list.start(), (int) list.length()));
            if (!bits.isEmpty()) {
                for (Range run : tables.headers().free()) {
                    for (long block = run.start();
                            block < run.end() && sections.contains(block);
                            block += tables.geometry().block()) {
                        if (bits.get((int) (block / tables.geometry().block() % (list.length() * 8)))) {
                            blocks.add(Range.ofLength(block, tables.geometry().block()));
                        }
                    }
                }
            }
        }
        return new RangeSet(blocks);
    }

    private RangeSet ownVariables() {
        List<Range> own =
                new ArrayList<>(tables.library().map(StaticRoots::dataOf).orElse(List.of()));
        for (Range exclusion : tables.roots().excluded().ranges()) {
            // What follows the top index in 8.3, and the table of kinds, are excluded with it.
            if (exclusion.start() == tables.arrays().extent().start()
                    || exclusion.start() == tables.kinds().address()) {
                own.add(exclusion.intersection(Range.ofLength(
                        exclusion.start(), tables.arrays().extent().length() + 66_000)));
            }
        }
        own.add(tables.arrays().extent());
        if (!tables.library().isPresent()) {
            for (Range range : tables.variables()) {
                tables.memory().forEachWordIn(range, extent(), (slot, value) -> {
                    Optional<Symbol> symbol = variables.symbols().at(slot);
                    if (symbol.isPresent() && isCollectors(symbol.get().name())) {
                        own.add(symbol.get().range());
                    }
                });
            }
        }
        return new RangeSet(own);
    }

    /** A static variable inside a function gets a number, or the function's name, joined to its own with a dot. */
    private static boolean isCollectors(String symbol) {
        int dot = symbol.indexOf('.');
        return LibgcCode.isOwnName(symbol) || LOCAL_VARIABLES.contains(dot < 0 ? symbol : symbol.substring(0, dot));
    }
}
