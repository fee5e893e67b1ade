/** The kernel's interfaces to another process: ptrace, waiting, /proc and its memory. Nothing here keeps a policy. */
@NullMarked
package dev.gclens.image.trace.linux;

import org.jspecify.annotations.NullMarked;
