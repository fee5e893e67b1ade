package dev.gclens.model.bdwgc;

import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Overwrites words of a real collector's tables in a copy of its memory, as a wild program might. */
final class TableDamage {
    private final ProcessImage copy;
    private final Memory memory;

    /** The words in use, by table, so that a small table is hit as often as a large one. */
    private final List<List<Long>> tables = new ArrayList<>();

    private final Map<Long, Long> originals = new HashMap<>();

    TableDamage(Collector sound) {
        ProcessImage image = sound.image();
        memory = new Memory(
                image.memory().wordSize(),
                image.memory().mappings().stream().map(TableDamage::copyOf).toList());
        copy = new ProcessImage(
                image.architecture(),
                image.processId(),
                image.program(),
                memory,
                image.threads(),
                image.modules(),
                image.initialStackPointer(),
                image.fatalSignal(),
                image.captured(),
                image.remarks(),
                image.arena());
        Geometry geometry = Geometry.possible(memory.wordSize())
                .get(sound.vitals().settings().contains("SMALL_CONFIG") ? 1 : 0);
        List<Range> variables = sound.territory().variables().ranges();
        Tables found = Tables.from(
                image, geometry, TopIndex.search(memory, geometry, variables).getFirst());
        Headers headers = found.headers();
        add(List.of(found.arrays().head()));
        add(List.of(Range.ofLength(found.arrays().head().end(), geometry.words(4L * geometry.sizeClasses()))));
        add(List.of(
                found.roots().roots(),
                new Range(found.roots().roots().end(), found.top().table().start())));
        add(List.of(found.sections().entries()));
        add(List.of(Range.ofLength(found.kinds().address(), geometry.words(6 * 16))));
        add(found.variables());
        add(found.top().bottoms().values().stream()
                .map(bottom -> Range.ofLength(bottom, geometry.words(geometry.bottomWords())))
                .toList());
        add(IntStream.range(0, headers.count())
                .mapToObj(block -> Range.ofLength(headers.header(block), geometry.words(7)))
                .toList());
        add(headers.freeHeaders().stream()
                .map(header -> Range.ofLength(header, geometry.words(7)))
                .toList());
        Heap heap = sound.heap();
        CellSet described = heap.noCells();
        heap.allCells()
                .forEach(cell -> described.addBits(cell / Heap.GROUP_SIZE, heap.scanLength(cell) < 0 ? 1L << cell : 0));
        for (CellSet cells : List.of(sound.census().internal(), sound.census().listed(), described)) {
            List<Range> ranges = new ArrayList<>();
            cells.forEach(cell -> ranges.add(heap.range(cell)));
            add(ranges);
        }
    }

    /** Mends the last damage, and does new damage to one table. */
    ProcessImage inflict(Random random) {
        originals.forEach(this::write);
        originals.clear();
        List<Long> words = tables.get(random.nextInt(tables.size()));
        for (int count = 1 + random.nextInt(1 + words.size() / 20); count > 0; count--) {
            long address = words.get(random.nextInt(words.size()));
            long other = words.get(random.nextInt(words.size()));
            long value = memory.word(address);
            originals.putIfAbsent(address, value);
            write(
                    address,
                    switch (random.nextInt(9)) {
                        case 0 -> 0;
                        case 1 -> -1L >>> random.nextInt(64);
                        case 2 -> random.nextLong();
                        case 3 -> value ^ 1L << random.nextInt(64);
                        case 4 -> value + 4096L * random.nextInt(-3, 4);
                        case 5 -> 1L << random.nextInt(64);
                        // A word that points to its own record makes a cycle, and a neighbour's value an overlap.
                        case 6 -> address - (long) memory.wordSize() * random.nextInt(3);
                        case 7 -> random.nextInt(4);
                        default -> memory.word(other);
                    });
        }
        return copy;
    }

    private void add(List<Range> ranges) {
        List<Long> words = new ArrayList<>();
        ranges.forEach(range -> memory.forEachWord(range, (address, value) -> words.add(address)));
        if (!words.isEmpty()) {
            tables.add(words);
        }
    }

    private void write(long address, long value) {
        Mapping mapping = memory.mappingAt(address);
        MemorySegment.copy(
                MemorySegment.ofArray(new long[] {value}),
                0,
                mapping.bytes(),
                address - mapping.start(),
                memory.wordSize());
    }

    private static Mapping copyOf(Mapping mapping) {
        MemorySegment bytes =
                Arena.ofAuto().allocate(mapping.bytes().byteSize()).copyFrom(mapping.bytes());
        return new Mapping(
                mapping.range(),
                mapping.writable(),
                mapping.executable(),
                mapping.content(),
                bytes,
                mapping.path(),
                mapping.fileOffset(),
                mapping.residentBytes());
    }
}
