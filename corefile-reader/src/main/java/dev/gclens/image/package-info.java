/**
 * A stopped process: its memory, threads and modules. Nothing here knows of any collector.
 *
 * <p>Addresses are {@code long}s below 2^63, so they compare as signed numbers. Every range excludes its end.
 */
@NullMarked
package dev.gclens.image;

import org.jspecify.annotations.NullMarked;
