package dev.gclens.image.debug;

import dev.gclens.image.Range;
import java.util.List;
import java.util.function.Supplier;

/**
 * One call on a thread's stack. An inlined call is a frame of its own, with the extent of the one that holds it.
 *
 * @param name gives the function, which may have to be demangled first
 * @param extent from its stack pointer up to its caller's
 * @param plainSlots the part of the extent in which every live value belongs to a named variable; usually empty
 */
public record Frame(
        int threadId,

        Supplier<String> name,
        String file,
        int line,

        Range extent,
        List<Variable> variables,
        Range plainSlots) {
    /** Empty if not even a symbol names it. */
    public String function() {
        return name.get();
    }
}
