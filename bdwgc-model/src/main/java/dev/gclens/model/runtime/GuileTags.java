package dev.gclens.model.runtime;

import dev.gclens.model.CellNames;
import dev.gclens.model.heap.Heap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A first word with its low bit set is a tag. A pair has a value there instead. */
final class GuileTags implements CellNames {
    private static final Set<String> PLAIN_DATA = Set.of("number", "stringbuf", "bytevector");

    static final int SMOB = 0x77;

    private static final int SYMBOL = 0x05;
    private static final int VARIABLE = 0x07;

    /** The tag of a symbol's text, with the flag that a wide one has. */
    private static final int TEXT_TAG_BITS = 0x47F;

    private static final int NARROW_TEXT = 0x27;
    private static final int LONGEST_NAME = 200;

    private final Heap heap;
    private @Nullable Map<Long, Long> symbolByVariable;

    GuileTags(Heap heap) {
        this.heap = heap;
    }

    @Override
    public boolean hasVariables() {
        return true;
    }

    @Override
    public String variable(int cell) {
        long symbol = hasTag(heap.address(cell), VARIABLE) ? bindings().getOrDefault(heap.address(cell), 0L) : 0;
        long text = symbol == 0 ? 0 : heap.memory().wordOr(symbol + Long.BYTES, 0);
        return (heap.memory().wordOr(text, 0) & TEXT_TAG_BITS) == NARROW_TEXT
                ? heap.memory().text(text + 2 * Long.BYTES, LONGEST_NAME).orElse("")
                : "";
    }

    /** A variable has no name of its own. A module's table has a pair of each symbol and its variable. */
    private Map<Long, Long> bindings() {
        if (symbolByVariable == null) {
            Map<Long, Long> found = new HashMap<>();
            heap.allCells().forEach(pair -> {
                if (heap.size(pair) == 2 * Long.BYTES
                        && hasTag(heap.word(pair, Long.BYTES), VARIABLE)
                        && hasTag(heap.word(pair, 0), SYMBOL)) {
                    found.putIfAbsent(heap.word(pair, Long.BYTES), heap.word(pair, 0));
                }
            });
            symbolByVariable = found;
        }
        return symbolByVariable;
    }

    private boolean hasTag(long object, int tag) {
        return object % Long.BYTES == 0 && (heap.memory().wordOr(object, 0) & 0x7F) == tag;
    }

    @Override
    public boolean isPlainData(int cell) {
        return PLAIN_DATA.contains(type(cell));
    }

    @Override
    public String type(int cell) {
        long tag = heap.word(cell, 0);
        boolean scanned = heap.scanLength(cell) != 0;
        if ((tag & 1) == 0) {
            return scanned && heap.size(cell) == 2 * Long.BYTES ? "pair" : "";
        }
        if ((tag & 7) == 1) {
            return scanned && heap.cellAt(tag - 1) >= 0 ? "struct" : "";
        }
        return switch ((int) tag & 0x7F) {
            case SYMBOL -> "symbol";
            case VARIABLE -> "variable";
            case 0x0D -> "vector";
            case 0x15 -> "string";
            case 0x17 -> "number";
            case 0x1D -> "hash-table";
            case 0x1F -> "pointer";
            case 0x25 -> "fluid";
            case NARROW_TEXT -> "stringbuf";
            case 0x35 -> "keyword";
            case 0x3D -> "syntax";
            case 0x45 -> "procedure";
            case 0x4D -> "bytevector";
            case 0x5D -> "array";
            case SMOB -> "smob";
            case 0x7D -> "port";
            default -> "";
        };
    }
}
