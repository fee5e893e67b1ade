package dev.gclens.model.script;

import dev.gclens.image.Addresses;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Gives a world's nodes addresses, and writes their words into memory: root slots, then buffers, then the heap. An
 * object that is too small for its links grows to hold them.
 */
final class ScriptMemory {
    static final int WORD = 8;
    private static final long ROOTS = 0x1000_0000L;
    private static final long BUFFERS = 0x2000_0000L;

    /** Off a page boundary, so that no object is taken for one of bdwgc's large blocks, whose pages count whole. */
    private static final long HEAP = 0x1_0000_0010L;

    /** Beyond this many bytes and its links, an object is left unwritten, so that its size costs nothing. */
    private static final long WRITTEN = 128;

    final List<Node> buffers = new ArrayList<>();
    final List<Node> rooted = new ArrayList<>();

    /** In allocation order, with the freed objects that something still points to. */
    final List<Node> objects;

    /** A word after the objects, which stands for the collector's record of each finalizer. */
    final Range finalizerRecord;

    final Memory contents;
    private final List<Mapping> mappings = new ArrayList<>();

    /** Of the freed objects, {@code remembered} are given a free cell in any case. */
    ScriptMemory(World world, Collection<Node> remembered) {
        Set<Node> freed = new HashSet<>(remembered);
        objects = new ArrayList<>();
        for (Node node : world.live.values()) {
            (node.sort == Node.Sort.BUFFER ? buffers : objects).add(node);
            for (Node.Link link : node.links()) {
                if (link.target.isFreed) {
                    freed.add(link.target);
                }
            }
        }
        objects.addAll(freed);
        objects.sort(Comparator.comparingInt(node -> node.serial));
        world.roots.stream().filter(node -> node.sort != Node.Sort.BUFFER).forEach(rooted::add);
        place(buffers, BUFFERS);
        finalizerRecord = Range.ofLength(place(objects, HEAP), WORD);

        map(ROOTS, rooted.stream().mapToLong(node -> node.address).toArray());
        write(buffers);
        write(objects);
        map(finalizerRecord.start(), new long[world.finalizable.isEmpty() ? 0 : 1]);
        contents = new Memory(WORD, mappings);
    }

    static Range slot(int root) {
        return Range.ofLength(ROOTS + (long) root * WORD, WORD);
    }

    static Range range(Node node) {
        long links = (long) node.links().size() * WORD;
        return Range.ofLength(node.address, Math.max(node.size == 0 ? WORD : node.size, links));
    }

    /** How many of a node's bytes may be other than zero. */
    static long written(Node node) {
        return Math.min(room(node), Math.max(WRITTEN, (long) node.links().size() * WORD));
    }

    private static long room(Node node) {
        return Addresses.alignUp(range(node).length(), WORD);
    }

    private static long place(List<Node> nodes, long start) {
        long next = start;
        for (Node node : nodes) {
            node.address = next;
            next += room(node);
        }
        return next;
    }

    /** Neighbours share a mapping, up to one that has an unwritten part. */
    private void write(List<Node> nodes) {
        int first = 0;
        for (int i = 0; i < nodes.size(); i++) {
            Node node = nodes.get(i);
            Range unwritten = new Range(node.address + written(node), node.address + room(node));
            if (!unwritten.isEmpty() || i == nodes.size() - 1) {
                writeRun(nodes.subList(first, i + 1), unwritten.start());
                first = i + 1;
            }
            if (!unwritten.isEmpty()) {
                mappings.add(new Mapping(
                        unwritten,
                        true,
                        false,
                        Mapping.Content.UNTOUCHED,
                        MemorySegment.NULL,
                        null,
                        0,
                        OptionalLong.empty()));
            }
        }
    }

    private void writeRun(List<Node> run, long end) {
        long start = run.getFirst().address;
        long[] words = new long[(int) ((end - start) / WORD)];
        for (Node node : run) {
            int index = (int) ((node.address - start) / WORD);
            for (Node.Link link : node.links()) {
                words[index++] = link.target.address + link.offset;
            }
        }
        map(start, words);
    }

    private void map(long start, long[] words) {
        if (words.length > 0) {
            mappings.add(Mapping.anonymous(start, MemorySegment.ofArray(words)));
        }
    }
}
