/** Where marking starts. */
@NullMarked
package dev.gclens.model.roots;

import org.jspecify.annotations.NullMarked;
