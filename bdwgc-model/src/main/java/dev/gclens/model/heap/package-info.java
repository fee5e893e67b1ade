/**
 * The cells of a heap, whichever collector keeps it: where they are, and which of their words are scanned.
 *
 * <p>A <em>block</em> is a run of equal cells. A cell's id is an {@code int}, and ids rise with addresses. Each block
 * starts a new <em>group</em> of 64 ids, so that one word of a bitmap never spans two blocks.
 */
@NullMarked
package dev.gclens.model.heap;

import org.jspecify.annotations.NullMarked;
