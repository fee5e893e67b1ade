/** Listings as comma-separated values, with a header and Unix line ends. */
@NullMarked
package dev.gclens.reports.csv;

import org.jspecify.annotations.NullMarked;
