/** Reports for people: the verdict first, then the place, then the fix. */
@NullMarked
package dev.gclens.reports.text;

import org.jspecify.annotations.NullMarked;
