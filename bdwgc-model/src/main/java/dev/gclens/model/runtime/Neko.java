package dev.gclens.model.runtime;

import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.CellNames;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.Heap;
import java.util.Optional;
import java.util.Set;

/** Neko adds no roots that the collector's tables do not show. A value begins with 4 bits of type and 28 of length. */
final class Neko implements RuntimeProfile {
    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        return RuntimeProfile.library(collector, "libneko.").map(_ -> collector.in("Neko", new Tags(collector.heap())));
    }

    /** Storage without a tag is told apart by a length that does not suit its cell. */
    private record Tags(Heap heap) implements CellNames {
        private static final Set<String> PLAIN_DATA = Set.of("float", "string");

        @Override
        public boolean isPlainData(int cell) {
            return PLAIN_DATA.contains(type(cell));
        }

        @Override
        public String type(int cell) {
            int tag = (int) heap.word(cell, 0);
            int length = tag >>> 4;
            boolean scanned = heap.scanLength(cell) != 0;
            return switch (tag & 15) {
                case 1 -> !scanned && length == 0 ? "float" : "";
                case 3 -> !scanned && length < heap.size(cell) ? "string" : "";
                case 4 -> scanned && length == 0 ? "object" : "";
                case 5 -> scanned && length < heap.size(cell) / Long.BYTES ? "array" : "";
                case 6 -> scanned && length <= 1 ? "function" : "";
                case 7 -> scanned && length == 0 ? "abstract" : "";
                default -> "";
            };
        }
    }
}
