package dev.gclens.analyzer;

import dev.gclens.analyzer.result.Simulation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/** Makes a random script of the six basic commands, and works out its outcome with lists and recursion. */
final class ObviousCollector {
    private final List<String> commands = new ArrayList<>();
    private final Map<String, Integer> sizes = new LinkedHashMap<>();
    private final Map<String, List<String>> links = new HashMap<>();
    private final Set<String> roots = new LinkedHashSet<>();
    private final List<Simulation.Cycle> cycles = new ArrayList<>();

    ObviousCollector(Random random) {
        for (int step = 0; step < 300; step++) {
            String one = "n" + random.nextInt(12);
            String other = "n" + random.nextInt(12);
            int choice = random.nextInt(20);
            if (!sizes.containsKey(one)) {
                sizes.put(one, random.nextBoolean() ? 16 : random.nextInt(300));
                links.put(one, new ArrayList<>());
                commands.add("new " + one + " " + sizes.get(one));
            } else if (choice < 7 && sizes.containsKey(other)) {
                links.get(one).add(other);
                commands.add("link " + one + " " + other);
            } else if (choice < 13 && links.get(one).remove(other)) {
                commands.add("unlink " + one + " " + other);
            } else if (choice == 13) {
                roots.add(one);
                commands.add("root " + one);
            } else if (choice < 19 && roots.remove(one)) {
                commands.add("unroot " + one);
            } else if (choice == 19) {
                collect();
            }
        }
    }

    String script() {
        return String.join("\n", commands);
    }

    Simulation outcome() {
        return new Simulation(cycles, List.copyOf(sizes.keySet()));
    }

    private void collect() {
        commands.add("gc");
        List<String> marked = new ArrayList<>();
        roots.forEach(root -> mark(root, marked));
        List<String> freed =
                sizes.keySet().stream().filter(name -> !marked.contains(name)).toList();
        long bytes = freed.stream().mapToLong(sizes::get).sum();
        freed.forEach(sizes::remove);
        cycles.add(new Simulation.Cycle(cycles.size() + 1, marked, List.of(), freed, bytes));
    }

    private void mark(String name, List<String> marked) {
        if (!marked.contains(name)) {
            marked.add(name);
            links.get(name).forEach(target -> mark(target, marked));
        }
    }
}
