/** The command line: options, exit codes, progress and output files. It only wires the analyzer to the reports. */
@NullMarked
package dev.gclens.cli;

import org.jspecify.annotations.NullMarked;
