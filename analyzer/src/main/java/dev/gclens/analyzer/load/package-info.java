/** Opens a process and finds its collector, for the library, for {@code run} and for {@code profile}. */
@NullMarked
package dev.gclens.analyzer.load;

import org.jspecify.annotations.NullMarked;
