package dev.gclens.model;

import dev.gclens.image.RangeSet;
import dev.gclens.image.manifest.NamedRange;
import java.util.Optional;

/**
 * What a manifest or a script says of memory, in place of symbols and debug information.
 *
 * @param named root slots, and objects that have names
 * @param unmanaged memory outside the heap that the program uses
 * @param numbers words that are no references, whatever their values
 */
public record Declarations(Places named, Places unmanaged, RangeSet numbers) {
    public Optional<NamedRange> placeAt(long address) {
        return named.at(address).or(() -> unmanaged.at(address));
    }

    public Optional<NamedRange> placeCalled(String name) {
        return unmanaged.called(name).or(() -> named.called(name));
    }
}
