package dev.gclens.image.debug;

import dev.gclens.image.Range;
import java.util.List;
import java.util.function.Supplier;

/**
 * One call on a thread's stack. An inlined call is a frame of its own, with the extent of the one that holds it.
 *
 * @param programCounter an address in the running instruction: for a caller, in the call and not after it
 * @param name gives the function, which may have to be demangled first
 * @param extent from its stack pointer up to its caller's
 * @param plainSlots the part of the extent in which every live value belongs to a named variable; usually empty
 */
public record Frame(
        int threadId,
        long programCounter,
        Supplier<String> name,
        String file,
        int line,
        String module,
        Range extent,
        List<Variable> variables,
        Range plainSlots) {
    /** Empty if not even a symbol names it. */
    public String function() {
        return name.get();
    }
}
