/**
 * Self-contained pages. Each holds its result as JSON, and a script that draws it: the script and the styles are this
 * package's resources. No name from a snapshot is ever written as markup.
 */
@NullMarked
package dev.gclens.reports.html;

import org.jspecify.annotations.NullMarked;
