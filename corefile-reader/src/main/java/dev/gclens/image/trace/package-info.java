/**
 * Live processes: runs a program under ptrace without changing what it does, or stops one for long enough to copy it.
 *
 * <p>The kernel ties a traced thread to the one thread that traces it, so nothing here is for use by two threads.
 */
@NullMarked
package dev.gclens.image.trace;

import org.jspecify.annotations.NullMarked;
