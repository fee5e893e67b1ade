package dev.gclens.model.runtime;

import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.CellNames;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.RootKind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Nix adds no roots that the collector's tables do not show. Its releases number the types of values differently, and
 * the number of the built-in functions, of which there are always many, shows which numbering this is.
 */
final class Nix implements RuntimeProfile {
    private static final int MANY_BUILTINS = 60;

    /** Up to 2.29 a value takes 32 bytes, and begins with its type. */
    private static final int WIDE = 32;

    /** Since then it takes 16, and the low bits of its first word give a class. */
    private static final int PACKED = 16;

    /** The class whose type follows in the same word. */
    private static final int SINGLE = 1;

    /** The size and the first word of a built-in function, and the names by type: of class {@link #SINGLE}, if packed. */
    private record Numbering(int bytes, long builtin, List<String> types) {
        Numbering(int bytes, long builtin, String types) {
            this(bytes, builtin, List.of(types.replace("-", "").split(" ", -1)));
        }
    }

    private static final List<Numbering> NUMBERINGS = List.of(
            new Numbering(
                    WIDE,
                    14,
                    "- integer Boolean string path null set list list list thunk thunk function thunk function function - float"),
            new Numbering(
                    WIDE,
                    13,
                    "- integer Boolean string path null set list list list thunk thunk function function function - float"),
            new Numbering(PACKED, 6 << 3 | SINGLE, "- integer Boolean null float - function set"),
            new Numbering(PACKED, 7 << 3 | SINGLE, "- integer Boolean null float - - function set"));

    /** The evaluator may be linked into a stripped executable. It turns off interior pointers and the scanning of static data. */
    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        boolean mayBeNix = RuntimeProfile.library(collector, "libnixexpr.").isPresent()
                || (!collector.pointers().allInterior()
                        && collector.roots().stream().noneMatch(root -> root.kind() == RootKind.STATIC_DATA));
        return mayBeNix
                ? numberingOf(collector).map(numbering -> collector.in("Nix", new Tags(collector.heap(), numbering)))
                : Optional.empty();
    }

    /** Each built-in function points to a record of its own outside the heap. */
    private static Optional<Numbering> numberingOf(Collector collector) {
        Heap heap = collector.heap();
        Map<Numbering, Set<Long>> records = new HashMap<>();
        CellSet cells = heap.allCells();
        for (int cell = cells.next(0); cell >= 0; cell = cells.next(cell + 1)) {
            long first = heap.size(cell) <= WIDE ? heap.word(cell, 0) : 0;
            for (Numbering numbering : NUMBERINGS) {
                if (first == numbering.builtin
                        && heap.size(cell) == numbering.bytes
                        && isOutside(heap.word(cell, Long.BYTES), collector)) {
                    Set<Long> seen = records.computeIfAbsent(numbering, _ -> new HashSet<>());
                    if (seen.add(heap.word(cell, Long.BYTES)) && seen.size() == MANY_BUILTINS) {
                        return Optional.of(numbering);
                    }
                }
            }
        }
        return Optional.empty();
    }

    private static boolean isOutside(long address, Collector collector) {
        return !collector.territory().sections().contains(address)
                && collector.memory().mappingAt(address) != null;
    }

    private record Tags(Heap heap, Numbering numbering) implements CellNames {
        /** A pair of pointers has its type in the low bits of the second. */
        private static final List<String> PAIRS = List.of("list", "function", "thunk", "thunk", "function");

        @Override
        public String type(int cell) {
            long first = heap.size(cell) == numbering.bytes && heap.scanLength(cell) != 0 ? heap.word(cell, 0) : 0;
            if (numbering.bytes == WIDE) {
                return at(numbering.types, first);
            }
            return switch ((int) first & 7) {
                case SINGLE -> at(numbering.types, first >>> 3);
                case 2 -> "list";
                case 3 -> "string";
                case 4 -> "path";
                case 5 -> at(PAIRS, heap.word(cell, Long.BYTES) & 7);
                default -> "";
            };
        }

        private static String at(List<String> names, long index) {
            return index >= 0 && index < names.size() ? names.get((int) index) : "";
        }
    }
}
