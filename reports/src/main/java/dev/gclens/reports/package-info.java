/**
 * What all formats share. Each format has a package below this one, and turns results into bytes without reading any
 * memory. Every name in a result is untrusted, and stays text in every format.
 */
@NullMarked
package dev.gclens.reports;

import org.jspecify.annotations.NullMarked;
