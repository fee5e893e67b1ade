package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.model.Family;
import dev.gclens.model.Territory;
import dev.gclens.model.heap.CellLayout;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.roots.Root;
import java.util.Comparator;
import java.util.Optional;

/** Says what the collector makes of a word: the rule by which it keeps an object, or keeps nothing. */
public record Verdicts(Subject subject, Reachability reachability) {
    /** Empty if the word is scanned and its value is a reference. */
    public Optional<String> rejection(long address, long value) {
        return unscanned(address)
                .or(() -> refused(value, rootAt(address).map(Root::eager).orElse(false)));
    }

    /** Why the word at an address is never looked at, if it is not. */
    Optional<String> unscanned(long address) {
        Heap heap = subject.heap();
        int cell = heap.cellAt(address);
        if (address % subject.wordSize() != 0) {
            return Optional.of("it is not scanned: it does not lie on a word boundary");
        }
        if (subject.isScanned(address)) {
            return Optional.empty();
        }
        if (cell < 0) {
            return Optional.of("it is not scanned: it lies outside every root ("
                    + subject.names().memoryAt(address) + ")");
        }
        long offset = address - heap.address(cell);
        long slot = heap.nextSlot(cell, offset);
        if (slot == CellLayout.OPAQUE) {
            return Optional.of("the program's own mark procedure decides whether it is scanned");
        }
        if (slot != offset) {
            return Optional.of("it is not scanned: " + whyLeftOut(heap.scanLength(cell)));
        }
        CellState state = reachability.state(cell);
        return state == CellState.UNREACHABLE || state == CellState.FREE
                ? Optional.of("it is not scanned: its own cell is " + state.label())
                : Optional.empty();
    }

    private String whyLeftOut(long scanLength) {
        if (scanLength != 0) {
            return scanLength > 0 ? "it is its cell's last word" : "its object's descriptor leaves it out";
        }
        boolean isForge = subject.collector().family() instanceof Family.Forge;
        return isForge ? "Forge's collector scans no block" : "its object is pointer-free";
    }

    /** Why a value is not taken as a reference, if it is not. */
    Optional<String> refused(long value, boolean eager) {
        Pointers pointers = subject.collector().pointers();
        Territory territory = subject.collector().territory();
        long address = pointers.mask().apply(value);
        long location = subject.heap().locate(address);
        if ((eager ? pointers.resolveEagerly(value) : pointers.resolve(value)) >= 0) {
            return Optional.empty();
        } else if (location >= 0) {
            return Optional.of(
                    "bad offset: it points " + Quantities.bytes(Location.offset(location)) + " into an object, "
                            + (pointers.allInterior()
                                    ? "beyond the first block of one that was allocated IGNORE_OFF_PAGE"
                                    : "interior pointers are off, and that displacement is not registered"));
        } else if (territory.sections().contains(address)) {
            return Optional.of("it points into a free block, or past the last cell of a block");
        }
        return Optional.of(
                territory.window().contains(address)
                        ? "its value is inside the plausible-heap window, but in no heap section"
                        : "its value is outside the plausible-heap window, " + territory.window());
    }

    /** Whether a word that is not rejected is sure to be scanned. */
    boolean isCertain(long address) {
        int cell = subject.heap().cellAt(address);
        return rootAt(address).map(Root::certain).orElse(cell < 0 || reachability.state(cell) != CellState.POSSIBLE);
    }

    Optional<Root> rootAt(long address) {
        return subject.collector().roots().stream()
                .filter(root -> root.range().contains(address))
                .max(Comparator.comparing(Root::certain));
    }
}
