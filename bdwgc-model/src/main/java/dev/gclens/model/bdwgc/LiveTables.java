package dev.gclens.model.bdwgc;

import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Words;
import dev.gclens.model.LiveHeap;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/** Reads bdwgc's tables in a stopped process. It builds none of its own, so a look costs far less than a collection. */
final class LiveTables implements LiveHeap {
    /** A damaged chain may have no end. */
    private static final int LONGEST_CHAIN = 1 << 16;

    private final Words memory;
    private final Places layout;
    private final Geometry geometry;
    private final RangeSet sections;
    private @Nullable RangeSet records;
    private long bottomKey = -1;
    private long bottom;

    static final class Places implements Layout {
        private final TopIndex top;

        private final SectionTable sections;
        private final StoredMarks.Format marks;
        private final List<Long> linkTables;
        private final long finalizerTable;
        private final long markStackLimit;
        private final long spareHeaders;
        private final KindTable kinds;
        private final long freedCounter;
        private final long largeCounter;

        Places(Tables tables, FinalizerTables finalizers) {
            top = tables.top();

            sections = tables.sections();
            marks = tables.marks().format();
            linkTables = finalizers.linkTables();
            finalizerTable = finalizers.finalizerTable();
            markStackLimit = tables.arrays().markStackLimit().start();
            spareHeaders = tables.arrays().spareHeadersField();
            kinds = tables.kinds();
            freedCounter = tables.arrays().freedCounter();
            largeCounter = tables.arrays().largeCounter();
        }

        @Override
        public long freedCounter() {
            return freedCounter;
        }

        @Override
        public List<Long> freeLists(long cellSize) {
            Geometry geometry = marks.geometry();
            return kinds.kinds().stream()
                    .filter(_ -> cellSize <= geometry.maxSmall())
                    .map(kind -> kind.freeLists() + geometry.words(cellSize / geometry.granule()))
                    .toList();
        }

        @Override
        public int blockSize() {
            return marks.geometry().block();
        }

        @Override
        public long largeCounter() {
            return largeCounter;
        }

        @Override
        public LiveHeap read(Words memory) {
            return new LiveTables(memory, this);
        }
    }

    private LiveTables(Words memory, Places layout) {
        this.memory = memory;
        this.layout = layout;
        this.geometry = layout.marks.geometry();
        this.sections = new RangeSet(layout.sections.readAgain(memory, geometry).sections());
    }

    @Override
    public int blockSize() {
        return geometry.block();
    }

    @Override
    public RangeSet sections() {
        return sections;
    }

    @Override
    public @Nullable Block blockAt(long address) {
        long start = address & -geometry.block();
        long header = headerOf(start);
        // Smaller entries count the way back to a large object's first block.
        for (; header > 0 && header < geometry.block(); header = headerOf(start)) {
            start -= header * geometry.block();
        }
        long size = header == 0 || isFree(header) ? 0 : field(header, Headers.SIZE_FIELD);
        return size <= 0 ? null : block(start, header, size);
    }

    @Override
    public boolean isMarked(Block block, int index) {
        return layout.marks.isMarked(memory, block.header(), block.cellSize(), index);
    }

    @Override
    public Totals survey(Consumer<Block> notWhollyScanned) {
        LongAdder marked = new LongAdder();
        List<Range> pages = new ArrayList<>();
        walk(header -> addPage(header, pages), (block, marks) -> {
            marked.add(marks * block.cellSize());
            long descriptor = field(block.header(), Headers.DESCRIPTOR_FIELD);
            // With interior pointers each request is made a byte longer, and the last word is then never scanned.
            if ((descriptor & Descriptors.TAG) != Descriptors.LENGTH
                    || descriptor + geometry.word() < block.cellSize()) {
                notWhollyScanned.accept(block);
            }
        });
        pages.add(new Range(field(layout.markStackLimit, -1), field(layout.markStackLimit, 0)));
        return new Totals(marked.sum(), pages);
    }

    @Override
    public void forEachMarked(ObjLongConsumer<Block> visitor) {
        walk(_ -> {}, visitor);
    }

    @Override
    public long markCounter(Block block) {
        return layout.marks.counter(block.header());
    }

    @Override
    public boolean isWeakLink(long address) {
        return layout.linkTables.stream().anyMatch(variable -> tableHas(variable, address));
    }

    @Override
    public boolean hasFinalizer(long cell) {
        return layout.finalizerTable != 0 && tableHas(layout.finalizerTable, cell);
    }

    @Override
    public boolean isRecord(long address) {
        if (records == null) {
            List<Range> found = new ArrayList<>();
            for (KindTable.Entry kind : layout.kinds.readAgain(memory, geometry).kinds()) {
                found.add(Range.ofLength(kind.freeLists(), geometry.words(geometry.sizeClasses())));
                found.add(Range.ofLength(kind.sweepLists(), geometry.words(geometry.sizeClasses())));
            }
            long spare = memory.wordOr(layout.spareHeaders, 0);
            for (long left = sections.length() / geometry.block();
                    left > 0 && spare != 0;
                    left--, spare = field(spare, 0)) {
                addPage(spare, found);
            }
            records = new RangeSet(found);
        }
        return records.contains(address);
    }

    /** Headers mostly follow one another. */
    private void addPage(long header, List<Range> pages) {
        long end = header + Long.BYTES * Headers.AFTER_DESCRIPTOR;
        Range last = pages.isEmpty() ? Range.EMPTY : pages.getLast();
        if (header < last.start() || end > last.end()) {
            Range page = new Range(header, end).inWholePages(geometry.block());
            boolean follows = page.start() >= last.start() && page.start() <= last.end();
            pages.add(follows ? new Range(pages.removeLast().start(), page.end()) : page);
        }
    }

    private Block block(long start, long header, long size) {
        int cells = size > geometry.maxSmall() ? 1 : geometry.block() / (int) size;
        int tag = (int) field(header, Headers.TAG_FIELD);
        return new Block(
                start, header, tag & 0xFF, tag >>> 16, size, cells, field(header, Headers.DESCRIPTOR_FIELD) == 0);
    }

    private void walk(LongConsumer headers, ObjLongConsumer<Block> marked) {
        for (Range section : sections.ranges()) {
            long start = section.start();
            while (start < section.end()) {
                long header = headerOf(start);
                // The header of a free run gives the run's length.
                long size = header < geometry.block() ? 0 : field(header, Headers.SIZE_FIELD);
                long count = size <= 0 || isFree(header) ? 0 : memory.wordOr(layout.marks.counter(header), 0);
                if (size > 0) {
                    headers.accept(header);
                }
                if (count > 0) {
                    Block block = block(start, header, size);
                    marked.accept(block, Math.min(count, block.cells()));
                }
                start += Math.max(geometry.block(), Addresses.alignUp(size, geometry.block()));
            }
        }
    }

    private boolean tableHas(long variable, long key) {
        long table = memory.wordOr(variable, 0);
        Block block = blockAt(table);
        // The cell may be larger than the table, but not twice as large, except for the very smallest.
        int most = block == null ? -1 : 63 - Long.numberOfLeadingZeros(block.cellSize() / geometry.word());
        for (int bits = most; bits >= Math.max(0, most - 1); bits--) {
            if (chainHas(field(table, FinalizerTables.bucketOf(key, bits)), key)) {
                return true;
            }
        }
        return false;
    }

    private boolean chainHas(long first, long address) {
        long entry = first;
        for (int left = LONGEST_CHAIN; left > 0 && sections.contains(entry); left--) {
            if (geometry.reveal(field(entry, 0)) == address) {
                return true;
            }
            entry = field(entry, FinalizerTables.NEXT);
        }
        return false;
    }

    private long headerOf(long block) {
        if (block >>> geometry.keyShift() != bottomKey) {
            bottomKey = block >>> geometry.keyShift();
            bottom = layout.top.bottomOf(memory, geometry, block);
        }
        return field(bottom, block / geometry.block() & (geometry.bottomSlots() - 1));
    }

    private boolean isFree(long header) {
        return (field(header, Headers.TAG_FIELD) >>> 8 & Headers.FREE) != 0;
    }

    private long field(long address, long position) {
        return memory.wordOr(address + geometry.words(position), 0);
    }
}
