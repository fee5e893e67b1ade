package dev.gclens.analyzer.result;

import java.io.IOException;

/**
 * The kept objects and their references, read from the snapshot as they are asked for, so only while that is open. Node
 * 0 refers to the roots, and through them reaches every node.
 */
public interface ObjectGraph {
    /**
     * A root or a cell.
     *
     * @param name a root's name, or a cell's type, or else its kind and size
     * @param address 0 for a root
     * @param bytes 0 for a root, and for a cell that is not the program's
     */
    record Node(String name, long address, long bytes) {}

    /** Hears of a reference. It must not ask for another node's edges meanwhile. */
    @FunctionalInterface
    interface EdgeVisitor {
        /** {@code position} counts the words of a cell, or the references of a root. */
        void visit(long position, int target) throws IOException;
    }

    int nodeCount();

    Node node(int node);

    void forEachEdge(int node, EdgeVisitor visitor) throws IOException;
}
