package dev.gclens.image.symbol;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;

/**
 * A function or variable, where the process has it.
 *
 * @param name as the linker knows it, so mangled for C++; untrusted text
 */
public record Symbol(String name, long start, long size, LoadedModule module) {
    /** The name as the source spells it. */
    public String displayName() {
        return Demangler.demangle(name);
    }

    public Range range() {
        return Range.ofLength(start, size);
    }
}
