package dev.gclens.image.debug;

import java.util.List;

/**
 * A process's writable static variables, and each thread's thread-local ones.
 *
 * @param complete false if some debug information was too large to read whole
 */
public record Globals(List<Variable> statics, List<Variable> threadLocals, boolean complete) {}
