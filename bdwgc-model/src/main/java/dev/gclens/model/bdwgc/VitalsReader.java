package dev.gclens.model.bdwgc;

import dev.gclens.image.Addresses;
import dev.gclens.model.Vitals;
import dev.gclens.model.mark.Pointers;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** Reads the collector's settings and running figures. */
record VitalsReader(Tables tables, Variables variables) {
    Vitals vitals(
            Pointers pointers,
            Vitals.Phase phase,
            OptionalLong counter,
            OptionalLong collections,
            List<String> features) {
        List<String> settings = new ArrayList<>();
        settings.add(pointers.allInterior() ? "interior pointers on" : "interior pointers off");
        settings.addAll(features);
        if (tables.roots().largeConfig()) {
            settings.add("LARGE_CONFIG");
        }
        if (tables.geometry().isSmallConfig()) {
            settings.add("SMALL_CONFIG");
        }
        if (tables.sections().listsAllMemory()) {
            settings.add("all mappings scanned");
        }
        if (!pointers.mask().isNone()) {
            settings.add("pointer mask " + Addresses.hex(pointers.mask().bits()));
        }
        if (tables.isIncremental()) {
            settings.add("incremental");
        }
        if (variables.flag("GC_dont_gc").orElse(false)) {
            settings.add(Vitals.DISABLED);
        }
        return new Vitals(
                "bdwgc",
                tables.release().label,
                "",
                settings,
                phase,
                collections,
                OptionalLong.of(tables.arrays().bytesSinceCollection()),
                threshold(),
                new Vitals.Counters(counter, OptionalLong.of(tables.arrays().allocationCounter())));
    }

    /** The collector's own rule, less the stacks, whose size at the last collection it does not always keep. */
    private OptionalLong threshold() {
        OptionalLong divisor = variables.word("GC_free_space_divisor");
        OptionalLong inUse = tables.arrays().weightedBytesInUse();
        if (divisor.orElse(0) <= 0 || inUse.isEmpty()) {
            return OptionalLong.empty();
        }
        long roots = 0;
        for (RootTables.Entry entry : tables.staticRoots()) {
            roots += entry.range().length();
        }
        long bytes = (inUse.getAsLong() + roots) / divisor.getAsLong();
        return OptionalLong.of(tables.isIncremental() ? bytes / 2 : bytes);
    }
}
