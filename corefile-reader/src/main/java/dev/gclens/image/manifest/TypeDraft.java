package dev.gclens.image.manifest;

import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** A type as a manifest lists it. */
final class TypeDraft {
    private final ManifestText text;
    private final int line;
    private String name = "";
    private long size;
    private List<Long> references = List.of();
    private Optional<ObjectType.Elements> elements = Optional.empty();

    TypeDraft(ManifestText text) throws IOException {
        this.text = text;
        line = text.object(List.of("name"), field -> {
            switch (field) {
                case "name" -> name = text.text();
                case "size" -> size = text.number();
                case "references" -> references = text.list(text::number);
                case "elements" -> elements = Optional.of(readElements());
                default -> throw text.unknown(field, "name, size, references or elements");
            }
        });
    }

    String name() {
        return name;
    }

    int line() {
        return line;
    }

    /** For objects that state none. */
    long size() {
        return size;
    }

    /** The least size of an object that has all of the type's fixed parts. */
    long leastSize(int wordSize) {
        long least = elements.map(ObjectType.Elements::offset).orElse(0L);
        return Math.max(1, Math.max(least, end(references, wordSize)));
    }

    ObjectType finish(int wordSize) {
        if (elements.isPresent()
                && elements.get().size() < Math.max(wordSize, end(elements.get().references(), wordSize))) {
            throw text.mistake(line, "an element of " + name + " is too small for its references: correct its size");
        }
        return new ObjectType(name, references, elements);
    }

    private ObjectType.Elements readElements() throws IOException {
        var draft = new Object() {
            long offset;
            long size;
            List<Long> references = List.of();
        };
        text.object(List.of("size", "references"), field -> {
            switch (field) {
                case "offset" -> draft.offset = text.number();
                case "size" -> draft.size = text.number();
                case "references" -> draft.references = text.list(text::number);
                default -> throw text.unknown(field, "offset, size or references");
            }
        });
        return new ObjectType.Elements(draft.offset, draft.size, draft.references);
    }

    private static long end(List<Long> references, int wordSize) {
        return references.stream().mapToLong(offset -> offset + wordSize).max().orElse(0);
    }
}
