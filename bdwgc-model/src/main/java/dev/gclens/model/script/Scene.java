package dev.gclens.model.script;

import dev.gclens.image.Architecture;
import dev.gclens.image.Captured;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.model.CellNames;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.Declarations;
import dev.gclens.model.Family;
import dev.gclens.model.Places;
import dev.gclens.model.RootSet;
import dev.gclens.model.Territory;
import dev.gclens.model.Vitals;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.finalization.Ordering;
import dev.gclens.model.heap.Blocks;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.OptionalLong;

/** A world at one moment, as the parts of a conservative collector with ordered finalizers. */
final class Scene {
    private static final Kind NORMAL = new Kind("normal");
    private static final Kind POINTER_FREE = new Kind("pointer-free");
    private static final Kind RECORD = new Kind("finalizer");

    final Heap heap;
    final Pointers pointers;
    private final World world;
    private final ScriptMemory memory;
    private final long[] addresses;

    /** Of the freed objects, {@code remembered} are given a free cell in any case. */
    Scene(World world, Collection<Node> remembered) {
        this.world = world;
        this.memory = new ScriptMemory(world, remembered);
        this.addresses =
                memory.objects.stream().mapToLong(object -> object.address).toArray();
        Blocks blocks = new Blocks();
        for (Node object : memory.objects) {
            boolean atomic = object.sort == Node.Sort.ATOMIC;
            blocks.addCell(
                    object.address,
                    ScriptMemory.range(object).length(),
                    atomic ? POINTER_FREE : NORMAL,
                    atomic ? 0 : ScriptMemory.written(object),
                    null);
        }
        if (!world.finalizable.isEmpty()) {
            blocks.add(memory.finalizerRecord.start(), ScriptMemory.WORD, 1, RECORD, 0);
        }
        this.heap = blocks.toHeap(memory.contents);
        this.pointers = Pointers.anywhereInside(heap);
    }

    int cell(Node object) {
        return heap.cellAt(object.address);
    }

    Node object(int cell) {
        return memory.objects.get(Arrays.binarySearch(addresses, heap.address(cell)));
    }

    /** In the order added. An object's root is a slot that points to it, and a buffer is a root itself. */
    List<Root> roots() {
        List<Root> roots = new ArrayList<>();
        int slots = 0;
        for (Node node : world.roots) {
            roots.add(
                    node.sort == Node.Sort.BUFFER
                            ? Root.of(RootKind.ADDED, node.name, ScriptMemory.range(node))
                            : Root.of(RootKind.SLOT, "root " + node.name, ScriptMemory.slot(slots++)));
        }
        return roots;
    }

    Finalization finalization() {
        long record = memory.finalizerRecord.start();
        List<Finalizer> finalizers = new ArrayList<>();
        world.finalizable.forEach(
                object -> finalizers.add(new Finalizer(cell(object), heap.cellAt(record), 0, record, Ordering.NORMAL)));
        return new Finalization(finalizers, List.of(), Finalization.Queue.FRESH, true, RangeSet.EMPTY, List.of());
    }

    Collector collector(String program, int collections) {
        Declarations declarations = declarations();
        CellSet free =
                cells(memory.objects.stream().filter(object -> object.isFreed).toList());
        CellSet internal = heap.allCells().removeAll(cells(memory.objects));
        ProcessImage image = new ProcessImage(
                Architecture.X86_64,
                0,
                program,
                memory.contents,
                List.of(),
                List.of(),
                0,
                null,
                Captured.NOTHING,
                List.of(),
                Arena.ofShared());
        CellNames names = new CellNames() {
            @Override
            public String type(int cell) {
                return declarations
                        .placeAt(heap.address(cell))
                        .map(NamedRange::name)
                        .orElse("");
            }
        };
        return new Collector(
                image,
                new Family.Scripted(declarations),
                pointers,
                new Census(
                        free,
                        heap.noCells(),
                        internal,
                        cells(world.pins),
                        heap.noCells(),
                        Census.Frees.none(heap),
                        true,
                        false),
                RootSet.of(roots()),
                finalization(),
                Territory.of(heap.extent()),
                Vitals.idle("script", List.of("interior pointers on"), OptionalLong.of(collections)),
                names,
                List.of());
    }

    private Declarations declarations() {
        List<NamedRange> named = new ArrayList<>();
        roots().stream()
                .filter(root -> root.kind() == RootKind.SLOT)
                .forEach(root -> named.add(new NamedRange(root.range(), root.name())));
        memory.objects.forEach(object -> named.add(place(object)));
        List<Range> numbers = new ArrayList<>();
        for (Node node : world.live.values()) {
            long slot = node.address;
            for (Node.Link link : node.links()) {
                if (link.isNumber) {
                    numbers.add(Range.ofLength(slot, ScriptMemory.WORD));
                }
                slot += ScriptMemory.WORD;
            }
        }
        return new Declarations(
                new Places(named),
                new Places(memory.buffers.stream().map(Scene::place).toList()),
                new RangeSet(numbers));
    }

    private CellSet cells(Collection<Node> objects) {
        CellSet cells = heap.noCells();
        objects.forEach(object -> cells.add(cell(object)));
        return cells;
    }

    private static NamedRange place(Node node) {
        return new NamedRange(ScriptMemory.range(node), node.name);
    }
}
