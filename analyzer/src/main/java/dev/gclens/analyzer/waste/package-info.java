/** Answers "why is my process so large?", where the reason is neither live data nor a stray word. */
@NullMarked
package dev.gclens.analyzer.waste;

import org.jspecify.annotations.NullMarked;
