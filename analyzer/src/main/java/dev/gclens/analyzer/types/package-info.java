/**
 * Carries the program's types along pointers, from its variables to the memory that they lead to, so that a word can be
 * named as the source would spell it. It knows of no collector: the caller says where allocations begin and end.
 */
@NullMarked
package dev.gclens.analyzer.types;

import org.jspecify.annotations.NullMarked;
