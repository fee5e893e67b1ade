package dev.gclens.model.described;

import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.manifest.HeapDescription;
import dev.gclens.image.manifest.Manifest;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.image.manifest.ObjectTable;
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
import dev.gclens.model.heap.Blocks;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.heap.Kind;
import dev.gclens.model.mark.Pointers;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The collector of a heap that a manifest lists object by object. */
public final class DescribedHeap {
    private static final Kind NORMAL = new Kind("normal");
    private static final Kind PINNED = new Kind("pinned");

    private DescribedHeap() {}

    public static Collector of(ProcessImage image, Manifest manifest, HeapDescription description) {
        Heap heap = cells(description, image.memory());
        ObjectTable objects = description.objects();
        CellSet pinned = heap.noCells();
        for (int id = 0; id < objects.count(); id++) {
            if (objects.isPinned(id)) {
                pinned.add(heap.cellAt(objects.address(id)));
            }
        }
        Territory territory = Territory.of(heap.extent());
        Places slots = new Places(description.rootSlots().stream()
                .map(slot -> named(slot, "root slot"))
                .toList());
        List<Root> roots = new ArrayList<>();
        slots.all().forEach(slot -> roots.add(Root.of(RootKind.SLOT, slot.name(), slot.range())));
        List<NamedRange> unmanaged = new ArrayList<>();
        for (NamedRange region : description.unmanaged()) {
            for (Range part : territory.sections().gapsIn(region.range())) {
                unmanaged.add(named(new NamedRange(part, region.name()), "unmanaged memory"));
            }
        }
        List<Root> threads = new ArrayList<>();
        image.threads().forEach(thread -> threads.addAll(StatedStacks.rootsOf(thread, manifest)));
        CellNames types = new CellNames() {
            @Override
            public String type(int cell) {
                int type = objects.type(objects.objectAt(heap.address(cell)));
                return description.types().get(type).name();
            }
        };
        return new Collector(
                image,
                new Family.Precise(
                        new Declarations(slots, new Places(unmanaged), RangeSet.EMPTY), description.moving(), threads),
                Pointers.anywhereInside(heap),
                new Census(
                        heap.noCells(),
                        heap.noCells(),
                        heap.noCells(),
                        pinned,
                        heap.noCells(),
                        Census.Frees.none(heap),
                        false,
                        false),
                RootSet.of(roots),
                Finalization.NONE,
                territory,
                Vitals.idle(
                        description.collector(),
                        List.of("precise", description.moving() ? "moving" : "not moving"),
                        OptionalLong.empty()),
                types,
                List.of());
    }

    private static Heap cells(HeapDescription description, Memory memory) {
        List<TypeLayout> layouts = description.types().stream()
                .map(type -> new TypeLayout(type, memory))
                .toList();
        ObjectTable objects = description.objects();
        Blocks blocks = new Blocks();
        for (int id = 0; id < objects.count(); id++) {
            Kind kind = objects.isPinned(id) ? PINNED : NORMAL;
            blocks.addCell(objects.address(id), objects.size(id), kind, 0, layouts.get(objects.type(id)));
        }
        return blocks.toHeap(memory);
    }

    private static NamedRange named(NamedRange place, String usualName) {
        return place.name().isEmpty() ? new NamedRange(place.range(), usualName) : place;
    }
}
