/** False retentions: what only doubtful words keep. */
@NullMarked
package dev.gclens.analyzer.doubtful;

import org.jspecify.annotations.NullMarked;
