package dev.gclens.image;

/** A read of memory that is not mapped, or that the snapshot did not save. */
public final class MissingMemoryException extends SnapshotException {

    MissingMemoryException(long address) {
        super("the snapshot lacks the memory at " + Addresses.hex(address)
                + ", so it is cut short or damaged: take a whole one, after `ulimit -c unlimited`");
    }
}
