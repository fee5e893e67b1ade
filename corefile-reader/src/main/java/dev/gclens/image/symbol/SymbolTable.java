package dev.gclens.image.symbol;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gclens.image.Memory;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.MemorySegment;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One ELF symbol table. Values are the file's: addresses before loading, or offsets in thread-local storage. */
final class SymbolTable {
    static final int ABSENT = -1;

    private static final int OBJECT = 1;
    private static final int FUNCTION = 2;
    private static final int THREAD_LOCAL = 6;
    private static final int INDIRECT_FUNCTION = 10;
    private static final int ABSOLUTE_SECTION = 0xfff1;

    private final MemorySegment entries;
    private final MemorySegment strings;
    private final int wordSize;
    private final int count;
    private long @Nullable [] byAddress;

    SymbolTable(MemorySegment entries, MemorySegment strings, int wordSize) {
        this.entries = entries;
        this.strings = strings;
        this.wordSize = wordSize;
        this.count = (int) Math.min(Integer.MAX_VALUE / 2, entries.byteSize() / entrySize(wordSize));
    }

    static int entrySize(int wordSize) {
        return wordSize == 8 ? 24 : 16;
    }

    /** The index of the function or variable of this name. A global one wins over a static one. */
    int find(String name) {
        byte[] wanted = name.getBytes(StandardCharsets.UTF_8);
        int found = ABSENT;
        for (int i = 0; i < count; i++) {
            if (isNamed(i, wanted) && hasAddress(i)) {
                if (isGlobal(i)) {
                    return i;
                }
                found = found == ABSENT ? i : found;
            }
        }
        return found;
    }

    /** The index of the function or variable that covers {@code address}. */
    int covering(long address) {
        long[] sorted = byAddress();
        long key = Math.min(address, Long.MAX_VALUE / count()) * count() + count() - 1;
        int above = Arrays.binarySearch(sorted, key);
        int best = ABSENT;
        // Aliases share an address, and a label of a few bytes may lie inside a function.
        for (int at = above >= 0 ? above : -above - 2, tried = 0; at >= 0 && tried < 8; at--, tried++) {
            int index = (int) (sorted[at] % count());
            if (covers(index, address) && (best == ABSENT || isBetterAlias(index, best))) {
                best = index;
            }
        }
        return best;
    }

    List<Integer> threadLocals() {
        List<Integer> indices = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            if (type(i) == THREAD_LOCAL && isDefined(i) && size(i) > 0) {
                indices.add(i);
            }
        }
        return indices;
    }

    int entryCount() {
        return count;
    }

    /** Without the version that the linker appends to a copied variable. In Crystal's names, an {@code @} is no such thing. */
    String name(int index) {
        String name = Fields.text(strings, Fields.unsigned32(entries, start(index)));
        int version = name.indexOf('@');
        return version > 0 && !name.startsWith("*") && name.indexOf('(') < 0 ? name.substring(0, version) : name;
    }

    long value(int index) {
        return Memory.word(entries, start(index) + wordSize, wordSize);
    }

    long size(int index) {
        return Memory.word(entries, start(index) + 2L * wordSize, wordSize);
    }

    boolean isNamed(long index, String name) {
        return index < count && isNamed((int) index, name.getBytes(StandardCharsets.UTF_8));
    }

    boolean isDefined(long index) {
        if (index >= count) {
            return false;
        }
        int section = Fields.unsigned16(entries, start((int) index) + (wordSize == 8 ? 6 : 14));
        return section != 0 && section != ABSOLUTE_SECTION;
    }

    /** Each element is a symbol's address times the count, plus its index: plain longs sort fastest. */
    private synchronized long[] byAddress() {
        if (byAddress == null) {
            long[] keys = new long[count];
            int used = 0;
            for (int i = 0; i < count; i++) {
                if (hasAddress(i) && size(i) > 0 && value(i) >= 0 && value(i) < Long.MAX_VALUE / count) {
                    keys[used++] = value(i) * count + i;
                }
            }
            byAddress = Arrays.copyOf(keys, used);
            Arrays.sort(byAddress);
        }
        return byAddress;
    }

    private long count() {
        return Math.max(1, count);
    }

    private boolean covers(int index, long value) {
        return value >= value(index) && value - value(index) < size(index);
    }

    /** The public name is the shortest, as with {@code read} and {@code __libc_read}. */
    private boolean isBetterAlias(int index, int other) {
        return value(index) == value(other)
                && name(index).length() <= name(other).length();
    }

    private boolean isNamed(int index, byte[] wanted) {
        long name = Fields.unsigned32(entries, start(index));
        if (name + wanted.length >= strings.byteSize()) {
            return false;
        }
        for (int i = 0; i < wanted.length; i++) {
            if (strings.get(JAVA_BYTE, name + i) != wanted[i]) {
                return false;
            }
        }
        byte next = strings.get(JAVA_BYTE, name + wanted.length);
        return next == 0 || next == '@';
    }

    private boolean hasAddress(int index) {
        int type = type(index);
        // The linker's own symbols, such as _end, have no type.
        return (type == 0 || type == OBJECT || type == FUNCTION || type == INDIRECT_FUNCTION) && isDefined(index);
    }

    private int type(int index) {
        return information(index) & 0xf;
    }

    private boolean isGlobal(int index) {
        return information(index) >> 4 != 0;
    }

    private int information(int index) {
        return entries.get(JAVA_BYTE, start(index) + (wordSize == 8 ? 4 : 12)) & 0xff;
    }

    private long start(int index) {
        return (long) index * entrySize(wordSize);
    }
}
