package dev.gclens.model.bdwgc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.RangeSet;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.LibgcCode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** The collector's variables and functions that can be found by name. A stripped static program has none. */
record Variables(Tables tables, Symbols symbols) {

    OptionalLong address(String name) {
        List<LoadedModule> homes = Stream.concat(tables.image().executable().stream(), tables.module().stream())
                .distinct()
                .toList();
        return symbols.named(name, homes).stream()
                .mapToLong(Symbol::start)
                .filter(address -> tables.memory().has(address, 1))
                .findFirst();
    }

    OptionalLong word(String name) {
        OptionalLong address = address(name);
        return address.isPresent() ? OptionalLong.of(tables.field(address.getAsLong(), 0)) : address;
    }

    /** A C boolean, which is one byte or four. */
    Optional<Boolean> flag(String name) {
        OptionalLong address = address(name);
        return address.isPresent()
                ? Optional.of(tables.memory().unsigned(address.getAsLong(), 1) != 0)
                : Optional.empty();
    }

    /**
     * The client's function in a callback variable, or 0 if it holds none or the collector's own. A variable that is
     * not exported is found through the function that sets it. Absent if neither shows it.
     */
    OptionalLong clientCallback(String variable, String setter) {
        OptionalLong named = word(variable);
        if (named.isPresent()) {
            return OptionalLong.of(isClientCode(named.getAsLong()) ? named.getAsLong() : 0);
        }
        Set<Long> mentioned = symbols.mentionedBy(setter);
        RangeSet data = new RangeSet(tables.variables());
        for (long address : mentioned) {
            if (address % tables.geometry().word() == 0
                    && data.contains(address)
                    && isClientCode(tables.field(address, 0))) {
                return OptionalLong.of(tables.field(address, 0));
            }
        }
        return mentioned.isEmpty() ? OptionalLong.empty() : OptionalLong.of(0);
    }

    boolean hasClientCallback(String variable, String setter) {
        return clientCallback(variable, setter).orElse(0) != 0;
    }

    private boolean isClientCode(long address) {
        if (!tables.image().isCode(address)) {
            return false;
        }
        if (!tables.module().equals(tables.image().moduleAt(address))) {
            return true;
        }
        Optional<Symbol> symbol = tables.library().isPresent() ? Optional.empty() : symbols.at(address);
        return symbol.isPresent() && !LibgcCode.isOwnName(symbol.get().name());
    }
}
