/** Works back from a crash to what the collector had to do with it, if anything. */
@NullMarked
package dev.gclens.analyzer.crash;

import org.jspecify.annotations.NullMarked;
