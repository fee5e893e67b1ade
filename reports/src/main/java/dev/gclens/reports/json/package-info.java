/** JSON: our own reports, which docs/schemas/report.schema.json describes, and SARIF. */
@NullMarked
package dev.gclens.reports.json;

import org.jspecify.annotations.NullMarked;
