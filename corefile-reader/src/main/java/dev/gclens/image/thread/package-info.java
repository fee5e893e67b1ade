/** What the C library and the kernel keep for threads, found without symbols: stacks, TLS and saved contexts. */
@NullMarked
package dev.gclens.image.thread;

import org.jspecify.annotations.NullMarked;
