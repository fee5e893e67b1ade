/**
 * What a collector would do with a process image. {@link dev.gclens.model.Collector} describes any of them alike; the
 * packages below either supply its parts or find one kind of collector. Nothing here knows of findings.
 */
@NullMarked
package dev.gclens.model;

import org.jspecify.annotations.NullMarked;
