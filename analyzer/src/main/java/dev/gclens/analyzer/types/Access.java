package dev.gclens.analyzer.types;

import org.jspecify.annotations.Nullable;

/**
 * One read on the way from a variable to a word.
 *
 * @param address the word that is read, or 0 if it is in a register
 * @param holderType the type of the variable, object or element that the word lies in
 * @param label such as {@code ->clients[2]}; empty for the variable itself
 * @param target the word's value
 * @param container the one whose storage this step enters
 * @param repeats how many steps this one stands for; the address and target are those of the last
 */
public record Access(
        long address,
        String holderType,
        Expression label,
        long target,
        @Nullable Container container,
        long repeats) {}
