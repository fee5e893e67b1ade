package dev.gclens.model.runtime;

import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.CellNames;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.Heap;
import java.util.Optional;

/** Nix adds no roots that the collector's tables do not show. A value takes 32 bytes and begins with its type. */
final class Nix implements RuntimeProfile {
    private static final int VALUE_BYTES = 32;

    @Override
    public Optional<Collector> applyTo(Collector collector, Symbols symbols) {
        return RuntimeProfile.library(collector, "libnixexpr.")
                .map(_ -> collector.in("Nix", new Tags(collector.heap())));
    }

    private record Tags(Heap heap) implements CellNames {
        @Override
        public String type(int cell) {
            long tag = heap.size(cell) == VALUE_BYTES && heap.scanLength(cell) != 0 ? heap.word(cell, 0) : 0;
            return switch (tag >>> 8 == 0 ? (int) tag : 0) {
                case 1 -> "integer";
                case 2 -> "Boolean";
                case 3 -> "string";
                case 4 -> "path";
                case 5 -> "null";
                case 6 -> "set";
                case 7, 8, 9 -> "list";
                case 10, 11, 13 -> "thunk";
                case 12, 14, 15 -> "function";
                case 17 -> "float";
                default -> "";
            };
        }
    }
}
