/** What all detectors share: how well a finding is shown, and the one function that makes a severity of that. */
@NullMarked
package dev.gclens.analyzer.grading;

import org.jspecify.annotations.NullMarked;
