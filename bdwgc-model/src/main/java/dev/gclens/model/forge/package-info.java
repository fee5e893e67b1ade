/** Finds the collector of the Forge language ({@code std.gc}, x86-64) in a process that has no symbols. */
@NullMarked
package dev.gclens.model.forge;

import org.jspecify.annotations.NullMarked;
