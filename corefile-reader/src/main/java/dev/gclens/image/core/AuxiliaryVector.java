package dev.gclens.image.core;

import dev.gclens.image.Memory;
import java.lang.foreign.MemorySegment;

/** What the kernel told the program at its start, as NT_AUXV and /proc/PID/auxv hold it. An absent entry reads as 0. */
public record AuxiliaryVector(MemorySegment bytes, int wordSize) {
    private static final int PROGRAM_HEADERS = 3;
    private static final int PAGE_SIZE = 6;
    private static final int ENTRY = 9;
    private static final int RANDOM = 25;
    private static final int EXECUTABLE_NAME = 31;

    /** The kernel puts the random bytes just above the vector, with at most some padding between. */
    private static final int FARTHEST_FROM_RANDOM = 16384;

    private static final int MAX_ARGUMENTS = 1 << 20;

    long programHeaders() {
        return value(PROGRAM_HEADERS);
    }

    long entry() {
        return value(ENTRY);
    }

    long pageSize() {
        long size = value(PAGE_SIZE);
        return size == 16384 || size == 65536 ? size : 4096;
    }

    String executableName(Memory memory) {
        return memory.text(value(EXECUTABLE_NAME), 4096).orElse("");
    }

    /** Finds this vector's copy on the stack, and under it the environment, the arguments and their count. */
    long initialStackPointer(Memory memory) {
        long random = value(RANDOM);
        for (long at = random & -wordSize; random != 0 && at > random - FARTHEST_FROM_RANDOM; at -= wordSize) {
            if (memory.wordOr(at, 0) == RANDOM && memory.wordOr(at + wordSize, 0) == random) {
                return argumentCountBelow(memory, at - offsetOf(RANDOM));
            }
        }
        return 0;
    }

    /** The program may have changed the pointers between, but the count is the first small number among them. */
    private long argumentCountBelow(Memory memory, long vector) {
        for (int words = 1; words < MAX_ARGUMENTS; words++) {
            long at = vector - (long) words * wordSize;
            long value = memory.wordOr(at, -1);
            if (value < 0) {
                break;
            }
            if (value > 0 && value < words) {
                return at;
            }
        }
        return 0;
    }

    private long value(int key) {
        long offset = offsetOf(key);
        return offset < 0 ? 0 : Memory.word(bytes, offset + wordSize, wordSize);
    }

    private long offsetOf(int key) {
        for (long at = 0; at + 2L * wordSize <= bytes.byteSize(); at += 2L * wordSize) {
            if (Memory.word(bytes, at, wordSize) == key) {
                return at;
            }
        }
        return -1;
    }
}
