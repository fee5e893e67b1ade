package dev.gclens.analyzer.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Unchecked;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The core of a program under {@code fixtures/programs/names}, with the addresses that the program itself printed. */
final class Dumped implements AutoCloseable, Allocations {
    final ProcessImage image;
    final DebugInfo debug;
    final TypeMap types;
    final TreeMap<Long, Range> allocated = new TreeMap<>();
    private final Set<Long> freed = new HashSet<>();
    private final Map<String, Long> shown = new HashMap<>();

    Dumped(Path core, ImageOptions options) {
        image = Snapshots.open(core, options);
        debug = DebugInfo.of(image, Symbols.of(image), options);
        types = TypeMap.of(debug, this, TypeMap.DEFAULT_BUDGET);
        for (String line : Unchecked.io(() -> Files.readAllLines(core.resolveSibling("shown")))) {
            String[] words = line.split(" ", -1);
            long address = Long.decode(words[1]);
            switch (words[0]) {
                case "+" -> allocated.put(address, Range.ofLength(address, Long.parseLong(words[2])));
                case "-" -> free(address);
                default -> shown.put(words[0], address);
            }
        }
    }

    static Dumped of(Path executable, Path directory) {
        return new Dumped(core(executable, directory), ImageOptions.DEFAULTS);
    }

    static Path core(Path executable, Path directory) {
        return core(Command.of(executable), directory);
    }

    static Path core(Command program, Path directory) {
        return Dumper.KERNEL.atCrash(program.through("sh", "-c", "exec \"$@\" > shown", "sh"), directory);
    }

    static Program program(String name) {
        return Program.of(Program.source("names/" + name)).withoutLibgc();
    }

    static Program server(String... flags) {
        return program("server.c")
                .link(program("library.c").flags("-shared", "-fPIC").build())
                .flags(flags);
    }

    /** The number of the line that holds {@code text}. */
    static int lineOf(String name, String text) {
        List<String> lines = Unchecked.io(() -> Files.readAllLines(Program.source("names/" + name)));
        return lines.indexOf(lines.stream()
                        .filter(line -> line.contains(text))
                        .findFirst()
                        .orElseThrow())
                + 1;
    }

    void free(long start) {
        freed.add(allocated.remove(start).start());
    }

    long address(String name) {
        return shown.get(name);
    }

    TypedWord word(String name) {
        return types.wordAt(address(name)).orElseThrow(() -> new AssertionError(name + " has no type"));
    }

    /** Checks that an expression and its address lead to each other. */
    TypedWord assertNamed(String expression, Role role, boolean proven) {
        TypedWord word = word(expression);
        assertThat(List.<Object>of(word.expression().toString(), word.role(), word.proven()))
                .containsExactly(expression, role, proven);
        assertThat(types.variable(expression).map(Place::address))
                .as(expression)
                .contains(address(expression));
        return word;
    }

    @Override
    public Optional<Range> at(long address) {
        return Optional.ofNullable(allocated.floorEntry(address))
                .map(Map.Entry::getValue)
                .filter(range -> range.contains(address));
    }

    @Override
    public boolean isFreed(long address) {
        return freed.contains(address);
    }

    @Override
    public void close() {
        debug.close();
        image.close();
    }
}
