package dev.gclens.model.bdwgc;

/** The release lines, and what differs between them. Positions count words. */
enum Release {
    V7_6("7.6", 4, 5, 3),
    V8_0("8.0", 4, 5, 3),
    V8_2("8.2", 4, 5, 3),
    V8_3("8.3", 5, 3, 4);

    final String label;

    /** Fields of a finalizer's entry. */
    final int finalizerSize;

    final int finalizerOrdering;
    final int finalizerClientData;

    Release(String label, int finalizerSize, int finalizerOrdering, int finalizerClientData) {
        this.label = label;
        this.finalizerSize = finalizerSize;
        this.finalizerOrdering = finalizerOrdering;
        this.finalizerClientData = finalizerClientData;
    }

    /** Whether the tables of finalizers, links and descriptors hang from GC_arrays, not from variables of their own. */
    boolean keepsTablesInArrays() {
        return compareTo(V8_2) >= 0;
    }
}
