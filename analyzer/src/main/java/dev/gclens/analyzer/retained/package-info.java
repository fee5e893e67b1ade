/** False retentions: what only doubtful words keep. */
@NullMarked
package dev.gclens.analyzer.retained;

import org.jspecify.annotations.NullMarked;
