/** Finalizers and weak links, and what they keep after the roots have been marked. */
@NullMarked
package dev.gclens.model.finalization;

import org.jspecify.annotations.NullMarked;
