package dev.gclens.model;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import java.util.Optional;

/**
 * Tells the collector's own functions from the program's, as far as modules and symbols show.
 *
 * @param library the collector's shared library, if it is one
 */
public record LibgcCode(Optional<LoadedModule> library, Symbols symbols) {

    /** Whether a function or a variable is named as the collector's are. */
    public static boolean isOwnName(String name) {
        return name.startsWith("GC_");
    }

    public boolean contains(long address) {
        return library.filter(module -> module.contains(address)).isPresent()
                || symbols.at(address)
                        .map(Symbol::name)
                        .filter(LibgcCode::isOwnName)
                        .isPresent();
    }
}
