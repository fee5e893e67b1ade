/** JUnit XML, which most CI services show as test results. */
@NullMarked
package dev.gclens.reports.junit;

import org.jspecify.annotations.NullMarked;
