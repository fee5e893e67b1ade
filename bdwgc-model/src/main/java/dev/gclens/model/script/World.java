package dev.gclens.model.script;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a script has made so far, and the commands that change it. Every collection here keeps its order. */
final class World {
    private static final int MAX_NAMES = 2_000_000;

    final Map<String, Node> live = new LinkedHashMap<>();
    final Set<Node> roots = new LinkedHashSet<>();
    final Set<Node> pins = new LinkedHashSet<>();
    final Set<Node> finalizable = new LinkedHashSet<>();

    /** The last to have had each name that is not in use. */
    final Map<String, Node> freed = new HashMap<>();

    private int made;

    /** Any command but {@code gc}. */
    void obey(Verb verb, Line line) {
        switch (verb) {
            case NEW -> make(line, line.bytes(2), Node.Sort.OBJECT);
            case ATOMIC -> make(line, line.bytes(2), Node.Sort.ATOMIC);
            case BUFFER -> make(line, 0, Node.Sort.BUFFER);
            case LINK -> node(line, 1).add(new Node.Link(node(line, 2), 0, false));
            case INT -> node(line, 1).add(new Node.Link(node(line, 2), 0, true));
            case INTERIOR -> node(line, 1).add(new Node.Link(object(line, 2), offset(line), false));
            case UNLINK -> {
                if (!node(line, 1).remove(line.word(2))) {
                    throw line.mistake(line.quoted(1) + " has no link to " + line.quoted(2) + ": check both names");
                }
            }
            case ROOT -> roots.add(node(line, 1));
            case UNROOT -> remove(line, roots, "is not a root");
            case PIN -> pins.add(object(line, 1));
            case UNPIN -> remove(line, pins, "is not pinned");
            case FINALIZER -> finalizable.add(object(line, 1));
            case GC -> throw new IllegalArgumentException("a collection needs an image");
        }
    }

    void free(Node object) {
        object.free();
        live.remove(object.name);
        freed.put(object.name, object);
    }

    /** The live objects, in allocation order. */
    List<Node> objects() {
        return live.values().stream()
                .filter(node -> node.sort != Node.Sort.BUFFER)
                .toList();
    }

    private void make(Line line, long size, Node.Sort sort) {
        if (live.putIfAbsent(line.word(1), new Node(line.word(1), size, sort, made++)) != null) {
            throw line.mistake(line.quoted(1) + " is still in use: choose another name, or let a gc free it first");
        }
        freed.remove(line.word(1));
        if (live.size() + freed.size() > MAX_NAMES) {
            throw line.mistake("the script has over 2 million names, the limit: describe the heap in a manifest");
        }
    }

    private Node node(Line line, int position) {
        Node node = live.get(line.word(position));
        if (node == null) {
            throw line.mistake(line.quoted(position)
                    + (freed.containsKey(line.word(position))
                            ? " has been freed: root it before the gc, or make it again with `new`"
                            : " does not exist: check the name, or make it with `new`"));
        }
        return node;
    }

    private Node object(Line line, int position) {
        Node node = node(line, position);
        if (node.sort == Node.Sort.BUFFER) {
            throw line.mistake(line.quoted(position) + " is a buffer outside the heap: name an object");
        }
        return node;
    }

    private long offset(Line line) {
        long offset = line.bytes(3);
        long size = object(line, 2).size;
        if (offset >= size) {
            throw line.mistake("the offset lies outside " + line.quoted(2) + ": give one below its size, " + size);
        }
        return offset;
    }

    private void remove(Line line, Set<Node> from, String otherwise) {
        if (!from.remove(node(line, 1))) {
            throw line.mistake(line.quoted(1) + " " + otherwise + ": check the name, or remove this line");
        }
    }
}
