package dev.gclens.image.trace;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Words;
import dev.gclens.image.trace.linux.ProcessMemory;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;

/** Reads a stopped process without a copy of it. What it has read it keeps until {@link #turnTo} is next called. */
public final class LiveMemory implements Words {
    private static final int SCAN_BYTES = 64 << 10;

    /** From this size on, it pays to ask which pages were ever touched. */
    private static final long SPARSE = 1 << 20;

    private final MemorySegment buffer = Arena.ofAuto().allocate(SCAN_BYTES, Long.BYTES);
    private final long[] scanned = new long[SCAN_BYTES / Integer.BYTES];
    private final int pieceShift;
    private final int pieceBytes;
    private final long[] numbers;
    private final long[][] pieces;
    private ProcessMemory memory = new ProcessMemory(0);
    private int wordShift = 3;

    private LiveMemory(int pieceShift, int count) {
        this.pieceShift = pieceShift;
        this.pieceBytes = 1 << pieceShift;
        this.numbers = new long[count];
        this.pieces = new long[count][0];
    }

    /** For reading through much of a heap. */
    public static LiveMemory forSurveys() {
        return new LiveMemory(14, 1024);
    }

    /** For a few words here and there. */
    public static LiveMemory forGlances() {
        return new LiveMemory(10, 64);
    }

    public void turnTo(ProcessMemory process, int wordSize) {
        memory = process;
        wordShift = Integer.numberOfTrailingZeros(wordSize);
        Arrays.fill(numbers, -1);
    }

    @Override
    public int wordSize() {
        return 1 << wordShift;
    }

    /** The address must be aligned. What cannot be read counts as zeros. */
    @Override
    public long wordOr(long address, long fallback) {
        return pieceAt(address)[((int) address & (pieceBytes - 1)) >>> wordShift];
    }

    /** The address of the first word whose {@code bits} lie in {@code values}, or else {@code end}. */
    public long nextWordIn(long start, long end, long bits, Range values) {
        for (long at = start; at < end; at = (at | (pieceBytes - 1)) + 1) {
            long piece = at & -pieceBytes;
            int count = (int) Math.min(pieceBytes, end - piece) >>> wordShift;
            int found = next(pieceAt(at), (int) (at - piece) >>> wordShift, count, bits, values);
            if (found < count) {
                return piece + ((long) found << wordShift);
            }
        }
        return end;
    }

    /** Visits the aligned words of a range whose {@code bits} lie in {@code values}. */
    public void forEachWordIn(Range range, long bits, Range values, Memory.WordVisitor visitor) throws IOException {
        for (Range run :
                range.length() < SPARSE ? List.of(range) : memory.touched(range.inWholePages(ProcessMemory.PAGE))) {
            long end = Math.min(run.end(), range.end());
            for (long at = Addresses.alignUp(Math.max(run.start(), range.start()), wordSize());
                    at < end;
                    at += SCAN_BYTES) {
                int count = read(at, (int) Math.min(SCAN_BYTES, end - at), scanned);
                for (int i = next(scanned, 0, count, bits, values);
                        i < count;
                        i = next(scanned, i + 1, count, bits, values)) {
                    visitor.visit(at + ((long) i << wordShift), scanned[i]);
                }
            }
        }
    }

    /** The hot loop, which is compiled soonest with no call in it. */
    private static int next(long[] words, int from, int count, long bits, Range values) {
        long least = values.start() + Long.MIN_VALUE;
        long span = values.end() - least;
        int i = from;
        // Offset by the least long, a signed comparison is an unsigned one.
        while (i < count && (words[i] & bits) - least >= span) {
            i++;
        }
        return i;
    }

    private long[] pieceAt(long address) {
        long number = address >>> pieceShift;
        int place = (int) number & (numbers.length - 1);
        if (numbers[place] != number) {
            load(place, number);
        }
        return pieces[place];
    }

    private void load(int place, long number) {
        if (pieces[place].length != pieceBytes >>> wordShift) {
            pieces[place] = new long[pieceBytes >>> wordShift];
        }
        read(number << pieceShift, pieceBytes, pieces[place]);
        numbers[place] = number;
    }

    /** Gives the number of words. */
    private int read(long address, int length, long[] words) {
        for (long done = memory.readSome(address, buffer.asSlice(0, length)); done < length; ) {
            long next = Math.min(length, Addresses.alignUp(address + done + 1, ProcessMemory.PAGE) - address);
            buffer.asSlice(done, next - done).fill((byte) 0);
            done = next + memory.readSome(address + next, buffer.asSlice(next, length - next));
        }
        Memory.words(buffer, 0, wordSize(), words, 0, length >>> wordShift);
        return length >>> wordShift;
    }
}
