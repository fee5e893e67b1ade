package dev.gclens.analyzer.dominators;

/** A directed graph in which node 0 reaches every other. Edges are read through one cursor, and may repeat. */
public interface Graph {
    int ROOT = 0;
    int END = -1;

    int nodeCount();

    /** Puts the cursor before a node's first edge. */
    void open(int node);

    /** The target of the next edge, or {@link #END}. */
    int next();

    /** The same graph, for another thread to read. */
    Graph withOwnCursor();
}
