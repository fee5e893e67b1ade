/** The way in: tells what kind of snapshot a file is, unpacks it, and hands it to its reader. */
@NullMarked
package dev.gclens.image.open;

import org.jspecify.annotations.NullMarked;
