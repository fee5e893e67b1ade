/** Files that hold a process's memory: private to their owner, and with holes for their zeros. */
@NullMarked
package dev.gclens.image.files;

import org.jspecify.annotations.NullMarked;
