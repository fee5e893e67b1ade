/** JSON: our own reports, which docs/schemas/report.schema.json describes, SARIF and heap snapshots. */
@NullMarked
package dev.gclens.reports.json;

import org.jspecify.annotations.NullMarked;
