/** Retention paths as the stacks of a profile, for pprof and for flame graphs. */
@NullMarked
package dev.gclens.reports.profile;

import org.jspecify.annotations.NullMarked;
