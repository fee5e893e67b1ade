package dev.gclens.model.bdwgc;

import dev.gclens.image.SnapshotException;

/** bdwgc is there, but one of its tables is not as any known build has it. */
final class LayoutException extends SnapshotException {
    LayoutException(String table) {
        super("bdwgc's " + table
                + " cannot be read, because the snapshot is cut short, the program overwrote it, or the"
                + " build is not one of 7.6 to 8.3 with 4 KiB blocks: take a whole dump, earlier if it crashed");
    }
}
