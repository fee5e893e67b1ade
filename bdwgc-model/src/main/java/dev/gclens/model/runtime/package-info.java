/** Language runtimes built on bdwgc: the roots that their hooks and mark procedures push, and their objects' tags. */
@NullMarked
package dev.gclens.model.runtime;

import org.jspecify.annotations.NullMarked;
