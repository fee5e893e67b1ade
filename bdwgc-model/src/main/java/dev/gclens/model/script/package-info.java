/** Heap scripts: their commands, the process image that they build, and their collections by the one marker. */
@NullMarked
package dev.gclens.model.script;

import org.jspecify.annotations.NullMarked;
