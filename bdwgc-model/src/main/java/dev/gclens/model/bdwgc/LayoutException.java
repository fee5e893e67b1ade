package dev.gclens.model.bdwgc;

import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.symbol.Symbols;

/** One of the collector's tables does not validate. The message names it. */
final class LayoutException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final String SUPPORTED = "a build of 7.6 to 8.3 with blocks of 1 or 4 KiB";

    LayoutException(String table) {
        super(table);
    }

    /** With the likeliest cause that the snapshot shows. */
    SnapshotException explained(ProcessImage image, Symbols symbols) {
        String cause;
        if (image.memory().lacksWritable()) {
            cause = "the snapshot lacks part of the process's memory: take a whole one, after `ulimit -c unlimited`";
        } else if (symbols.named("GC_invalid_map").isPresent()) {
            cause = "the program has a collector from before 7.0: build it with 7.6 or later";
        } else if (image.fatalSignal() != null) {
            cause = "the program overwrote it before it crashed, or its collector is not " + SUPPORTED
                    + ": take a snapshot earlier";
        } else {
            cause = "the collector is not " + SUPPORTED
                    + ", or the program overwrote it: build the program with such a one";
        }
        return new SnapshotException("bdwgc's " + getMessage() + " cannot be read, because " + cause);
    }
}
