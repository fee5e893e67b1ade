package dev.gclens.analyzer.types;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.Piece;
import dev.gclens.image.debug.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;

/**
 * The process's memory, extended with made-up addresses for the variables that the compiler keeps in registers or in
 * pieces, so that the rest of this package can treat every variable as lying at an address.
 */
final class Store {
    /** What {@link #number} gives for bytes that are not to be had. No length or pointer has this value. */
    static final long MISSING = -1;

    private static final long FIRST_MADE_UP = 1L << 62;
    private static final long LARGEST_SCATTERED = 1 << 20;

    private final Memory memory;
    private final TreeMap<Long, Piece> pieceByMadeUp = new TreeMap<>();
    private final TreeMap<Long, Range> madeUpByReal = new TreeMap<>();
    private final Map<Long, Long> madeUpByRegister = new HashMap<>();
    private long nextMadeUp = FIRST_MADE_UP;

    Store(Memory memory) {
        this.memory = memory;
    }

    static boolean isMadeUp(long address) {
        return address >= FIRST_MADE_UP;
    }

    Memory memory() {
        return memory;
    }

    int wordSize() {
        return memory.wordSize();
    }

    /** The address at which a variable can be read from now on, or 0 if nothing is left of it. */
    long place(Variable variable) {
        List<Piece> pieces = variable.pieces();
        long size = variable.type().size();
        if (pieces.getFirst() instanceof Piece.InMemory whole && (whole.size() == 0 || whole.size() >= size)) {
            return isMadeUp(whole.address()) ? 0 : Math.max(0, whole.address());
        }
        if (size > LARGEST_SCATTERED || pieces.stream().allMatch(Piece.Lost.class::isInstance)) {
            return 0;
        }
        long start = nextMadeUp;
        nextMadeUp += Addresses.alignUp(size, 16) + 16;
        long offset = 0;
        for (Piece given : pieces) {
            Piece piece = given.withSize(Math.clamp(given.size() == 0 ? size : given.size(), 0, size - offset));
            pieceByMadeUp.put(start + offset, piece);
            if (piece instanceof Piece.InMemory part) {
                madeUpByReal.putIfAbsent(part.address(), Range.ofLength(start + offset, part.size()));
            } else if (piece instanceof Piece.InRegister part) {
                madeUpByRegister.putIfAbsent(key(variable.threadId(), part.dwarfNumber()), start + offset);
            }
            offset += piece.size();
        }
        return start;
    }

    /** An unsigned number of 1 to 8 bytes. */
    long number(long address, long size) {
        if (size < 1 || size > Long.BYTES) {
            return MISSING;
        }
        if (!isMadeUp(address)) {
            if (size == memory.wordSize()) {
                return memory.wordOr(address, MISSING);
            }
            return memory.has(address, size) ? memory.unsigned(address, (int) size) : MISSING;
        }
        Map.Entry<Long, Piece> below = pieceByMadeUp.floorEntry(address);
        if (below == null || address + size > below.getKey() + below.getValue().size()) {
            return MISSING;
        }
        long offset = address - below.getKey();
        if (below.getValue() instanceof Piece.InMemory part) {
            return isMadeUp(part.address() + offset) ? MISSING : number(part.address() + offset, size);
        }
        OptionalLong value = below.getValue().word(memory);
        return value.isEmpty() || offset + size > Long.BYTES
                ? MISSING
                : (value.getAsLong() >>> (8 * offset)) & (-1L >>> (Long.SIZE - 8 * size));
    }

    long word(long address) {
        return number(address, memory.wordSize());
    }

    /** Where the process has the byte at a possibly made-up address; 0 if not in memory. */
    long real(long address) {
        Map.Entry<Long, Piece> below = isMadeUp(address) ? pieceByMadeUp.floorEntry(address) : null;
        if (below == null) {
            return address;
        }
        return below.getValue() instanceof Piece.InMemory part ? part.address() + address - below.getKey() : 0;
    }

    /** The inverse of {@link #real}. */
    long known(long real) {
        Map.Entry<Long, Range> below = madeUpByReal.floorEntry(real);
        return below != null && real - below.getKey() < below.getValue().length()
                ? below.getValue().start() + real - below.getKey()
                : real;
    }

    /** The made-up address of what a register holds; 0 if it holds no variable. */
    long known(ThreadState thread, Register register) {
        return madeUpByRegister.getOrDefault(key(thread.id(), register.dwarfNumber()), 0L);
    }

    private static long key(int threadId, int register) {
        return ((long) threadId << 32) + register;
    }
}
