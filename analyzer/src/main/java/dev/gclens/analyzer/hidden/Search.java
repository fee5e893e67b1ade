package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.Holder;
import java.util.List;

/** Gives the holders among what the program can reach. */
interface Search {
    /** Reads the program's variables and threads. */
    void readRoots();

    /** Reads an object that the program can reach. */
    void readCell(int cell);

    /** The holders met since the last call. */
    List<Holder> finish();

    /** The holders that nothing points to. */
    default List<Holder> ownerless() {
        return List.of();
    }
}
