package dev.gclens.analyzer.result;

/** What the next full collection does with a cell. */
public enum CellState implements Labelled {
    REACHABLE,
    /** Kept or not, depending on something that no snapshot shows. */
    POSSIBLE,
    UNREACHABLE,
    FREE,
    /** The collector's own bookkeeping. */
    INTERNAL
}
