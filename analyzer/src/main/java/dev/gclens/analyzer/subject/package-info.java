/** The process under analysis: its collector, what the rest of its memory is for, and the names of places in it. */
@NullMarked
package dev.gclens.analyzer.subject;

import org.jspecify.annotations.NullMarked;
