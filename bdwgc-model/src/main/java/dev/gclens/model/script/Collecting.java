package dev.gclens.model.script;

import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.Marker;
import dev.gclens.model.mark.References;
import dev.gclens.model.roots.Root;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Carries out a {@code gc}: the marker decides what is kept, and the world loses the rest. */
final class Collecting {
    private final World world;
    private final Scene scene;

    /** The cells that marking started from, in order. */
    private final List<Integer> starts = new ArrayList<>();

    Collecting(World world) {
        this.world = world;
        this.scene = new Scene(world, List.of());
    }

    Cycle run() {
        Marker marker = new Marker(scene.pointers, scene.heap.noCells());
        for (Root root : scene.roots()) {
            root.forEachWord(
                    scene.heap.memory(), (_, value) -> starts.add(Location.cell(scene.pointers.resolve(value))));
        }
        world.pins.forEach(object -> starts.add(scene.cell(object)));
        starts.forEach(marker::mark);
        marker.drain();
        List<Node> finalized = dueFinalizers(marker.fork());
        scene.finalization().mark(marker, scene.heap);
        world.finalizable.forEach(object -> starts.add(scene.cell(object)));

        List<String> marked = inDepthFirstOrder(marker.marks().copy());
        List<Node> freed = world.objects().stream()
                .filter(object -> !marker.marks().contains(scene.cell(object)))
                .toList();
        freed.forEach(world::free);
        finalized.forEach(world.finalizable::remove);
        return new Cycle(
                marked,
                names(finalized),
                names(freed),
                freed.stream().mapToLong(object -> object.size).sum());
    }

    /** An ordered finalizer waits while any finalizable object leads to its own, that object included. */
    private List<Node> dueFinalizers(Marker marker) {
        world.finalizable.forEach(object -> marker.markContents(scene.cell(object)));
        marker.drain();
        return world.finalizable.stream()
                .filter(object -> !marker.marks().contains(scene.cell(object)))
                .toList();
    }

    /** The marker works in address order, for speed; a person follows the links. */
    private List<String> inDepthFirstOrder(CellSet unlisted) {
        List<String> names = new ArrayList<>();
        References references = new References(scene.pointers);
        Deque<Integer> waiting = new ArrayDeque<>(starts);
        List<Integer> targets = new ArrayList<>();
        while (!waiting.isEmpty()) {
            int cell = waiting.pop();
            if (cell >= 0 && unlisted.contains(cell)) {
                unlisted.remove(cell);
                Node object = scene.object(cell);
                if (!object.isFreed) {
                    names.add(object.name);
                }
                for (references.open(cell); references.advance(); ) {
                    targets.add(references.target());
                }
                while (!targets.isEmpty()) {
                    waiting.push(targets.removeLast());
                }
            }
        }
        return names;
    }

    private static List<String> names(List<Node> objects) {
        return objects.stream().map(object -> object.name).toList();
    }
}
