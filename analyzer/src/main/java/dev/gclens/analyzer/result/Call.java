package dev.gclens.analyzer.result;

import dev.gclens.image.Addresses;
import org.jspecify.annotations.Nullable;

/**
 * One frame of a call stack. An inlined call is a frame of its own.
 *
 * @param function empty if no symbol names it
 * @param offset of the instruction, as {@code addr2line} takes it for the module's file
 */
public record Call(String function, @Nullable SourceLocation location, String module, long offset) {
    /** The function, or else the place in the module. */
    public String name() {
        return function.isEmpty() ? place() : function;
    }

    /** As in {@code push() at list.c:12}, {@code push() in app+0x11a9} or {@code app+0x11a9}. */
    @Override
    public String toString() {
        String called = function + "()";
        return function.isEmpty() ? place() : location == null ? called + " in " + place() : called + " at " + location;
    }

    private String place() {
        return module + "+" + Addresses.hex(offset);
    }
}
