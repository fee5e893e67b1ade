package dev.gclens.image.manifest;

import java.util.Arrays;
import java.util.BitSet;

/** The objects of a described heap. They do not overlap, and their ids count from 0 in address order. */
public final class ObjectTable {
    private final long[] addresses;
    private final long[] sizes;
    private final int[] types;
    private final BitSet pinned = new BitSet();

    ObjectTable(long[] addresses, long[] sizes, int[] types) {
        this.addresses = addresses;
        this.sizes = sizes;
        this.types = types;
    }

    public int count() {
        return addresses.length;
    }

    public long address(int id) {
        return addresses[id];
    }

    public long size(int id) {
        return sizes[id];
    }

    /** An index into the description's types. */
    public int type(int id) {
        return types[id];
    }

    public boolean isPinned(int id) {
        return pinned.get(id);
    }

    /** The id of the object that holds {@code address}, or -1. */
    public int objectAt(long address) {
        int found = Arrays.binarySearch(addresses, address);
        int id = found >= 0 ? found : -found - 2;
        return id >= 0 && address - addresses[id] < sizes[id] ? id : -1;
    }

    void pin(int id) {
        pinned.set(id);
    }
}
