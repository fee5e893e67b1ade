package dev.gclens.analyzer.watch;

import dev.gclens.analyzer.result.Finding;
import dev.gclens.image.trace.WatchedOwner;
import dev.gclens.image.trace.WatchedWord;
import java.util.List;
import java.util.Optional;

/**
 * A holder that a collection has just passed over, and that only the program's next use of it can settle.
 *
 * @param name of its first word, if it is a container
 * @param words in address order
 * @param owner the pointer to it, if it is a container and that lies in memory
 * @param accusation the error that it has been reported as, if any
 * @param wasDropped whether its objects were properly kept before, so that the program may be done with it
 * @param isLongShot whether it has been refuted or watched before, and so should not displace another
 */
record HolderInDoubt(
        String name,
        List<WatchedWord> words,
        Optional<WatchedOwner> owner,
        Optional<Finding> accusation,
        boolean wasDropped,
        boolean isLongShot) {}
