/** Makes a collector of what a raw snapshot's manifest says: a precise heap, or the roots of one that was found. */
@NullMarked
package dev.gclens.model.described;

import org.jspecify.annotations.NullMarked;
