package dev.gclens.image;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** A process's address space. Unmapped or missing memory is never read as zeros: such a read throws. */
public final class Memory implements Words {
    private static final int SCAN_WORDS = 512;
    private static final Range NON_ZERO = new Range(1, 0);

    private final int wordSize;
    private final List<Mapping> mappings;
    private final Mapping[] sorted;
    private final long[] starts;
    private final long[] ends;
    private final RangeSet knownZeros;

    /** Most reads are near the one before. This is only a hint, so threads may race for it. */
    private int lastFound;

    /** Receives aligned words, in address order. */
    @FunctionalInterface
    public interface WordVisitor {
        void visit(long address, long value);
    }

    /** Tests aligned words, in address order. */
    @FunctionalInterface
    public interface WordTest {
        boolean test(long address, long value);
    }

    /** The mappings must not be empty or overlap. */
    public Memory(int wordSize, Collection<Mapping> mappings) {
        this(wordSize, mappings, RangeSet.EMPTY);
    }

    /** Scans pass over {@code knownZeros}, which are saved bytes that need not be read to know them. */
    public Memory(int wordSize, Collection<Mapping> mappings, RangeSet knownZeros) {
        this.knownZeros = knownZeros;
        this.wordSize = wordSize;
        this.sorted = mappings.toArray(new Mapping[0]);
        Arrays.sort(sorted, Comparator.comparingLong(Mapping::start));
        this.mappings = List.of(sorted);
        this.starts = new long[sorted.length];
        this.ends = new long[sorted.length];
        for (int i = 0; i < sorted.length; i++) {
            starts[i] = sorted[i].start();
            ends[i] = sorted[i].end();
        }
    }

    @Override
    public int wordSize() {
        return wordSize;
    }

    /** In address order. */
    public List<Mapping> mappings() {
        return mappings;
    }

    public @Nullable Mapping mappingAt(long address) {
        int index = firstEndingAbove(address);
        return index < ends.length && starts[index] <= address ? sorted[index] : null;
    }

    /** The mappings that overlap {@code range}, in address order. */
    public List<Mapping> mappingsIn(Range range) {
        int first = firstEndingAbove(range.start());
        int last = first;
        while (last < ends.length && mappings.get(last).range().overlaps(range)) {
            last++;
        }
        return mappings.subList(first, last);
    }

    /** The parts of {@code range} that are not known to be zeros. */
    public List<Range> worthScanning(Range range) {
        return knownZeros.gapsIn(range);
    }

    /** Whether the snapshot has left out memory that the process could write. */
    public boolean lacksWritable() {
        return mappings().stream()
                .anyMatch(mapping -> mapping.writable() && mapping.content() == Mapping.Content.MISSING);
    }

    /** Whether all of these bytes can be read. */
    public boolean has(long address, long length) {
        long end = address + length;
        if (address < 0 || end < address) {
            return false;
        }
        for (long next = address; next < end; ) {
            Mapping mapping = mappingAt(next);
            if (mapping == null || mapping.content() == Mapping.Content.MISSING) {
                return false;
            }
            next = mapping.end();
        }
        return true;
    }

    /** A pointer-sized value, zero-extended. */
    public long word(long address) {
        return unsigned(address, wordSize);
    }

    @Override
    public long wordOr(long address, long fallback) {
        Mapping mapping = mappingAt(address);
        if (mapping != null && mapping.hasBytes() && address + wordSize <= mapping.end()) {
            return word(mapping.bytes(), address - mapping.start(), wordSize);
        }
        return mapping != null && has(address, wordSize) ? word(address) : fallback;
    }

    /** A little-endian number of 1 to 8 bytes. */
    public long unsigned(long address, int size) {
        Mapping mapping = mappingAt(address);
        if (mapping == null || mapping.content() == Mapping.Content.MISSING) {
            throw new MissingMemoryException(address);
        }
        if ((size == 8 || size == 4) && mapping.hasBytes() && address + size <= mapping.end()) {
            return word(mapping.bytes(), address - mapping.start(), size);
        }
        long low = mapping.hasBytes() ? mapping.bytes().get(JAVA_BYTE, address - mapping.start()) & 0xFF : 0;
        return size == 1 ? low : low | unsigned(address + 1, size - 1) << 8;
    }

    /** A word of 4 or 8 bytes in a mapping's bytes, for loops that cannot afford a search for each read. */
    public static long word(MemorySegment bytes, long offset, int wordSize) {
        return wordSize == 8
                ? bytes.get(JAVA_LONG_UNALIGNED, offset)
                : Integer.toUnsignedLong(bytes.get(JAVA_INT_UNALIGNED, offset));
    }

    /** Reads {@code count} words into an array, over which a loop is fast even before it has been compiled. */
    public static void words(MemorySegment bytes, long offset, int wordSize, long[] into, int at, int count) {
        if (wordSize == 8) {
            MemorySegment.copy(bytes, JAVA_LONG_UNALIGNED, offset, into, at, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            into[at + i] = word(bytes, offset + (long) i * wordSize, wordSize);
        }
    }

    public byte[] bytes(long address, int length) {
        if (!has(address, length)) {
            throw new MissingMemoryException(address);
        }
        byte[] copy = new byte[length];
        Range wanted = Range.ofLength(address, length);
        for (Mapping mapping : mappingsIn(wanted)) {
            if (mapping.hasBytes()) {
                Range part = mapping.range().intersection(wanted);
                long from = part.start() - mapping.start();
                int to = (int) (part.start() - address);
                MemorySegment.copy(mapping.bytes(), JAVA_BYTE, from, copy, to, (int) part.length());
            }
        }
        return copy;
    }

    /** The C string at {@code address}, if it can be read and ends within {@code limit} bytes. */
    public Optional<String> text(long address, int limit) {
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        for (long next = address; text.size() < limit && has(next, 1); next++) {
            int value = (int) unsigned(next, 1);
            if (value == 0) {
                return Optional.of(text.toString(StandardCharsets.UTF_8));
            }
            text.write(value);
        }
        return Optional.empty();
    }

    /** Visits the non-zero aligned words that lie wholly in {@code range}, passing over what cannot be read. */
    public void forEachWord(Range range, WordVisitor visitor) {
        forEachWordIn(range, NON_ZERO, visitor);
    }

    /** How many of the words that are not zero pass a test, which each is given. */
    public long count(Range range, WordTest test) {
        long[] count = {0};
        forEachWord(range, (slot, value) -> count[0] += test.test(slot, value) ? 1 : 0);
        return count[0];
    }

    /** Whether the test holds for one of the words that {@link #forEachWord} visits. */
    public boolean anyWord(Range range, LongPredicate test) {
        return find(range, NON_ZERO, (_, value) -> test.test(value)).isPresent();
    }

    /** Whether a word has one of these values. */
    public boolean hasWordIn(Range range, Range values) {
        return find(range, values, (_, _) -> true).isPresent();
    }

    /** The address of the first non-zero word that passes a test. */
    public OptionalLong find(Range range, WordTest test) {
        return find(range, NON_ZERO, test);
    }

    /** The same, among the words whose value lies in {@code values}. */
    public OptionalLong find(Range range, Range values, WordTest test) {
        for (Range part : values.start() == 0 || !knownZeros.overlaps(range) ? List.of(range) : worthScanning(range)) {
            long found = scan(part, values, test);
            if (found >= 0) {
                return OptionalLong.of(found);
            }
        }
        return OptionalLong.empty();
    }

    /** Like {@link #forEachWord}, for just the words whose value lies in {@code values}, compared without sign. */
    public void forEachWordIn(Range range, Range values, WordVisitor visitor) {
        find(range, values, (address, value) -> {
            visitor.visit(address, value);
            return false;
        });
    }

    /** -1 if no word passes. */
    private long scan(Range range, Range values, WordTest test) {
        for (int i = firstEndingAbove(range.start()); i < ends.length && starts[i] < range.end(); i++) {
            long address = Addresses.alignUp(Math.max(range.start(), starts[i]), wordSize);
            long left = (Math.min(range.end(), ends[i]) - address) / wordSize;
            if (left <= 0 || !sorted[i].hasBytes()) {
                continue;
            }
            long[] words = new long[(int) Math.min(left, SCAN_WORDS)];
            for (; left > 0; left -= words.length, address += (long) words.length * wordSize) {
                int count = (int) Math.min(left, words.length);
                words(sorted[i].bytes(), address - starts[i], wordSize, words, 0, count);
                int found = findAmong(words, count, address, values, test);
                if (found >= 0) {
                    return address + (long) found * wordSize;
                }
            }
        }
        return -1;
    }

    private int findAmong(long[] words, int count, long address, Range values, WordTest test) {
        long least = values.start() + Long.MIN_VALUE;
        long span = values.end() - least;
        for (int i = 0; i < count; i++) {
            // Offset by the least long, a signed comparison is an unsigned one.
            if (words[i] - least < span && test.test(address + (long) i * wordSize, words[i])) {
                return i;
            }
        }
        return -1;
    }

    private int firstEndingAbove(long address) {
        int last = lastFound;
        if (last < ends.length && address >= starts[last] && address < ends[last]) {
            return last;
        }
        int found = Arrays.binarySearch(ends, address);
        int index = found >= 0 ? found + 1 : -found - 1;
        lastFound = index;
        return index;
    }
}
