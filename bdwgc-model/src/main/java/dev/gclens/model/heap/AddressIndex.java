package dev.gclens.model.heap;

/** Finds the {@link Location} of an address. */
sealed interface AddressIndex permits PageIndex, SortedIndex {
    long locate(long address);

    static AddressIndex of(Blocks blocks) {
        return PageIndex.suits(blocks) ? new PageIndex(blocks) : new SortedIndex(blocks);
    }
}
