package dev.gclens.model.script;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An object or a buffer of a script, with the words that have been stored in it. */
final class Node {
    static final long MAX_SIZE = 1L << 40;

    final String name;
    final long size;
    final Sort sort;

    /** How many nodes were made before it. */
    final int serial;

    boolean isFreed;

    /** Where the latest image has it. */
    long address;

    private final List<Link> links = new ArrayList<>();

    /** By the target's name, oldest first. Most nodes never lose a link, and so never get this index. */
    private @Nullable Map<String, Deque<Link>> removable;

    /** What a node is. */
    enum Sort {
        OBJECT,
        ATOMIC,
        BUFFER
    }

    /** A word that holds an address. */
    static final class Link {
        final Node target;
        final long offset;
        final boolean isNumber;
        private boolean isRemoved;

        Link(Node target, long offset, boolean isNumber) {
            this.target = target;
            this.offset = offset;
            this.isNumber = isNumber;
        }
    }

    Node(String name, long size, Sort sort, int serial) {
        this.name = name;
        this.size = size;
        this.sort = sort;
        this.serial = serial;
    }

    void add(Link link) {
        links.add(link);
        if (removable != null) {
            index(link, removable);
        }
    }

    /** Removes the first link to a node of this name, even a freed one. Returns whether there was one. */
    boolean remove(String target) {
        if (removable == null) {
            removable = new HashMap<>();
            for (Link link : links) {
                index(link, removable);
            }
        }
        Deque<Link> found = removable.get(target);
        if (found == null || found.isEmpty()) {
            return false;
        }
        found.remove().isRemoved = true;
        return true;
    }

    /** In the order made. */
    List<Link> links() {
        if (removable != null) {
            links.removeIf(link -> link.isRemoved);
        }
        return links;
    }

    void free() {
        isFreed = true;
        links.clear();
        removable = null;
    }

    private static void index(Link link, Map<String, Deque<Link>> byName) {
        byName.computeIfAbsent(link.target.name, _ -> new ArrayDeque<>(1)).add(link);
    }
}
