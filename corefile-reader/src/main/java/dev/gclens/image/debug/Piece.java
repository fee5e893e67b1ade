package dev.gclens.image.debug;

import dev.gclens.image.Memory;
import java.util.OptionalLong;

/** Where a variable, or a part of one, lies. A size of 0 stands for the whole variable. */
public sealed interface Piece {
    long size();

    /** In memory, which includes the slot where a callee saved the register that holds it. */
    record InMemory(long size, long address) implements Piece {}

    /** In one of the registers that the thread was stopped with. */
    record InRegister(long size, int dwarfNumber, long value) implements Piece {}

    /** Nowhere, but its value is known. */
    record Computed(long size, long value) implements Piece {}

    /** Optimised away, or overwritten since. */
    record Lost(long size) implements Piece {}

    /** Its value as a number of one word. */
    default OptionalLong word(Memory memory) {
        return switch (this) {
            case InMemory(var _, long address) ->
                memory.has(address, memory.wordSize()) ? OptionalLong.of(memory.word(address)) : OptionalLong.empty();
            case InRegister(var _, var _, long value) -> OptionalLong.of(value);
            case Computed(var _, long value) -> OptionalLong.of(value);
            case Lost _ -> OptionalLong.empty();
        };
    }

    default Piece withSize(long size) {
        return switch (this) {
            case InMemory place -> new InMemory(size, place.address());
            case InRegister place -> new InRegister(size, place.dwarfNumber(), place.value());
            case Computed known -> new Computed(size, known.value());
            case Lost _ -> new Lost(size);
        };
    }
}
