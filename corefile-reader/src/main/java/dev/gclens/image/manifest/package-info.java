/** Raw snapshots: a JSON manifest beside files of memory. docs/manifest.md describes the format. */
@NullMarked
package dev.gclens.image.manifest;

import org.jspecify.annotations.NullMarked;
