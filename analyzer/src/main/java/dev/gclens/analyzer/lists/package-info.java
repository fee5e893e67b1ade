/** Growing lists of numbers, without an object for each. */
@NullMarked
package dev.gclens.analyzer.lists;

import org.jspecify.annotations.NullMarked;
