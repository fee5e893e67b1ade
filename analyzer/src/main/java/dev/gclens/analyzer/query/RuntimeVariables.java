package dev.gclens.analyzer.query;

import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.retention.RetainedSizes;
import dev.gclens.model.CellNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The variables of the program that an interpreter runs, which are objects in the heap. */
final class RuntimeVariables {
    private final Reachability reachability;
    private final Supplier<RetainedSizes> sizes;
    private @Nullable Map<String, List<Integer>> cellsByName;

    RuntimeVariables(Reachability reachability, Supplier<RetainedSizes> sizes) {
        this.reachability = reachability;
        this.sizes = sizes;
    }

    Set<String> names() {
        return cellsByName().keySet();
    }

    /** Of several modules' variables with one name, the one that retains most. */
    Optional<Integer> cellOf(String name) {
        return cellsByName().getOrDefault(name, List.of()).stream()
                .max(Comparator.comparingInt(cell -> sizes.get().weight(cell)));
    }

    private Map<String, List<Integer>> cellsByName() {
        if (cellsByName == null) {
            Map<String, List<Integer>> found = new HashMap<>();
            CellNames names = reachability.collector().names();
            if (names.hasVariables()) {
                reachability.presumed().forEach(cell -> {
                    String name = names.variable(cell);
                    if (!name.isEmpty()) {
                        found.computeIfAbsent(name, _ -> new ArrayList<>()).add(cell);
                    }
                });
            }
            cellsByName = found;
        }
        return cellsByName;
    }
}
