package dev.gclens.image.debug;

import dev.gclens.image.debug.dwarf.SourceLine;
import dev.gclens.image.debug.dwarf.VariableEntry;
import java.util.List;
import java.util.function.Supplier;

/**
 * A variable of the stopped process.
 *
 * @param pieces its parts, in order
 * @param threadId 0 for a global
 * @param function the function that declares it, or empty
 * @param line where a local's frame has got to, or where any other variable is declared; read when it is asked for
 */
public record Variable(
        String name,
        Type type,
        List<Piece> pieces,
        VariableEntry.State state,
        int threadId,
        String function,
        String module,
        Supplier<SourceLine> line,
        Supplier<SourceLine> declaration) {}
