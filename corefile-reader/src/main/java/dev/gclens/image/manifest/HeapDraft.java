package dev.gclens.image.manifest;

import dev.gclens.image.Addresses;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.io.IOException;
import java.util.List;

/** A manifest's {@code heap}, which can be checked only once the regions and the word size are known. */
final class HeapDraft {
    private final ManifestText text;
    private final ObjectDrafts objects;
    private String collector = "described";
    private boolean moving = true;
    private List<TypeDraft> types = List.of();
    private List<Listed> rootSlots = List.of();
    private List<Listed> pins = List.of();
    private List<Listed> unmanaged = List.of();

    private record Listed(int line, NamedRange value) {
        long start() {
            return value.range().start();
        }
    }

    HeapDraft(ManifestText text) throws IOException {
        this.text = text;
        this.objects = new ObjectDrafts(text);
        text.object(List.of("types", "objects"), field -> {
            switch (field) {
                case "collector" -> collector = text.text();
                case "moving" -> moving = text.flag();
                case "types" -> types = text.list(() -> new TypeDraft(text));
                case "objects" -> text.each(objects::readObject);
                case "root_slots" -> rootSlots = text.list(this::readSlot);
                case "pins" -> pins = text.list(() -> point(text.line(), text.number(), ""));
                case "unmanaged" -> unmanaged = text.list(() -> new Listed(text.line(), text.range()));
                default ->
                    throw text.unknown(field, "collector, moving, types, objects, root_slots, pins or unmanaged");
            }
        });
    }

    HeapDescription finish(Memory memory) {
        int wordSize = memory.wordSize();
        List<ObjectType> finished =
                types.stream().map(type -> type.finish(wordSize)).toList();
        ObjectTable table = objects.finish(types, memory);
        for (Listed pin : pins) {
            int id = table.objectAt(pin.start());
            if (id < 0) {
                throw text.mistake(
                        pin.line(), "no object lies at " + Addresses.hex(pin.start()) + ": list it, or do not pin it");
            }
            table.pin(id);
        }
        return new HeapDescription(
                collector,
                moving,
                finished,
                table,
                rootSlots.stream()
                        .map(slot -> saved(aligned(slot, wordSize), wordSize, memory))
                        .toList(),
                unmanaged.stream()
                        .map(region -> saved(region, region.value().range().length(), memory))
                        .toList());
    }

    private Listed aligned(Listed slot, int wordSize) {
        if (slot.start() % wordSize != 0) {
            throw text.mistake(
                    slot.line(),
                    "the root slot " + Addresses.hex(slot.start()) + " is off a word boundary: correct its address");
        }
        return slot;
    }

    private NamedRange saved(Listed listed, long length, Memory memory) {
        Range range = Range.ofLength(listed.start(), length);
        if (!memory.has(range.start(), length)) {
            throw text.mistake(listed.line(), range + " lies outside the saved memory: add a region for it");
        }
        return new NamedRange(range, listed.value().name());
    }

    private Listed readSlot() throws IOException {
        var slot = new Object() {
            long address;
            String name = "";
        };
        int line = text.object(List.of("address"), field -> {
            switch (field) {
                case "address" -> slot.address = text.number();
                case "name" -> slot.name = text.text();
                default -> throw text.unknown(field, "address or name");
            }
        });
        return point(line, slot.address, slot.name);
    }

    private static Listed point(int line, long address, String name) {
        return new Listed(line, new NamedRange(new Range(address, address), name));
    }
}
