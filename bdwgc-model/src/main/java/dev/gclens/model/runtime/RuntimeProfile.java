package dev.gclens.model.runtime;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.Collector;
import java.util.List;
import java.util.Optional;

/** What is known of one runtime. A profile checks each layout that it relies on, and explains nothing if one fails. */
public interface RuntimeProfile {
    /** The collector with this runtime's roots and names, if the program runs on it. */
    Optional<Collector> applyTo(Collector collector, Symbols symbols);

    /**
     * The collector as the first profile that fits has it, or else unchanged. The layouts are those of 64-bit builds.
     */
    static Collector recognise(Collector collector, Symbols symbols) {
        if (collector.memory().wordSize() == Long.BYTES) {
            for (RuntimeProfile profile : List.of(new Guile(), new Ecl(), new Nix(), new Neko(), new Crystal())) {
                Optional<Collector> recognised = profile.applyTo(collector, symbols);
                if (recognised.isPresent()) {
                    return recognised.get();
                }
            }
        }
        return collector;
    }

    /** The first module whose file's name begins with {@code prefix}. */
    static Optional<LoadedModule> library(Collector collector, String prefix) {
        for (LoadedModule module : collector.image().modules()) {
            if (module.name().startsWith(prefix)) {
                return Optional.of(module);
            }
        }
        return Optional.empty();
    }
}
