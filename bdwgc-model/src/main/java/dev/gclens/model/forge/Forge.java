package dev.gclens.model.forge;

import dev.gclens.image.Addresses;
import dev.gclens.image.Architecture;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.CellNames;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.Family;
import dev.gclens.model.RootSet;
import dev.gclens.model.Territory;
import dev.gclens.model.Vitals;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;

/** Recognises Forge's state block by its heap, and makes a {@link Collector} of the two. */
public final class Forge {
    /** Each costs a walk of its heap, and a real process has one. */
    private static final int MAX_CANDIDATES = 16;

    private final ProcessImage image;
    private final State state;
    private final Chain chain;
    private final List<BlindSpot> blindSpots = new ArrayList<>();

    private Forge(ProcessImage image, State state, Chain chain) {
        this.image = image;
        this.state = state;
        this.chain = chain;
    }

    /** Empty if the process has no such heap, or has not allocated from it yet. */
    public static Optional<Collector> find(ProcessImage image) {
        if (image.architecture() != Architecture.X86_64 || image.threads().isEmpty()) {
            return Optional.empty();
        }
        for (State state : candidates(image)) {
            Chain chain = new Chain(image.memory(), state);
            if (state.adjoinsHeap() || (chain.isWhole() && chain.agreesWithFreeList())) {
                return Optional.of(new Forge(image, state, chain).assemble());
            }
        }
        return Optional.empty();
    }

    private static List<State> candidates(ProcessImage image) {
        List<State> states = new ArrayList<>();
        for (Range data : dataOfExecutable(image)) {
            image.memory().forEachWord(data, (address, _) -> {
                if (states.size() < MAX_CANDIDATES) {
                    State.at(image, address).ifPresent(states::add);
                }
            });
        }
        return states;
    }

    /** Without the executable's headers, any writable mapping of a file may be its data. */
    private static List<Range> dataOfExecutable(ProcessImage image) {
        if (image.executable().isPresent()) {
            return image.executable().get().data();
        }
        return image.memory().mappings().stream()
                .filter(mapping -> mapping.writable()
                        && (mapping.path() != null || image.modules().isEmpty()))
                .map(Mapping::range)
                .toList();
    }

    private Collector assemble() {
        Heap heap = chain.heap();
        Range walked = chain.walked();
        Range unread = new Range(walked.end(), state.heap().end());
        if (!chain.isWhole()) {
            blindSpots.add(new BlindSpot(
                    "The block header at " + Addresses.hex(unread.start())
                            + " is damaged or missing, so the heap beyond"
                            + " it cannot be read; the program may have written past the end of the block before it.",
                    BlindSpot.Effect.HIDES_ERRORS));
        }
        boolean neverReused = state.frees() == 0 && state.collections() == 0;
        Vitals vitals = new Vitals(
                "forge",
                "",
                "",
                List.of("blocks not scanned", "registers not scanned"),
                Vitals.Phase.IDLE,
                OptionalLong.of(state.collections()),
                OptionalLong.of(state.bytesSinceCollection()),
                OptionalLong.empty(),
                state.counters());
        return new Collector(
                image,
                new Family.Forge(state.allocations(), state.frees(), state.liveBytes()),
                Pointers.anywhereInside(heap),
                new Census(
                        chain.free(),
                        heap.noCells(),
                        heap.noCells(),
                        heap.noCells(),
                        heap.noCells(),
                        Census.Frees.none(heap),
                        neverReused,
                        true),
                RootSet.of(roots()),
                Finalization.NONE,
                Territory.of(List.of(walked)).withBookkeeping(List.of(state.range(), unread)),
                vitals,
                CellNames.NONE,
                blindSpots);
    }

    /** A collection scans from its own frame up, which is from the stack pointer of the code that starts it. */
    private List<Root> roots() {
        List<Root> roots = new ArrayList<>();
        Mapping stack = Objects.requireNonNull(image.memory().mappingAt(state.stackTop() - 1));
        for (ThreadState thread : image.threads()) {
            if (stack.range().contains(thread.stackPointer())) {
                roots.add(Root.ofStack(RootKind.STACK, thread, new Range(thread.stackPointer(), state.stackTop())));
            }
        }
        if (roots.isEmpty()) {
            blindSpots.add(new BlindSpot(
                    "No thread runs on the stack that the collector scans, so no block can be called unreachable.",
                    BlindSpot.Effect.HIDES_ROOTS));
        }
        Range constants = state.constants();
        if (image.memory().has(constants.start(), constants.length())) {
            roots.add(Root.of(RootKind.STATIC_DATA, "read-only data", constants));
        } else {
            blindSpots.add(
                    BlindSpot.harmless("The snapshot lacks the read-only data, where only a constant that equals a"
                            + " block's address could keep it; give the executable with --exe."));
        }
        return roots;
    }
}
