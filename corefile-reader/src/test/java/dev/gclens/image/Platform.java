package dev.gclens.image;

import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.Target;
import dev.gclens.image.open.Snapshots;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The ways in which the tests build and dump a program of {@code fixtures/programs/reader}. */
public enum Platform {
    X86_64(Target.NATIVE, Dumper.KERNEL, false),
    X86_64_GCORE(Target.NATIVE, Dumper.GCORE, false),
    X86_64_STATIC(Target.NATIVE, Dumper.KERNEL, true),
    I386(Target.I386, Dumper.KERNEL, false),
    I386_STATIC_GCORE(Target.I386, Dumper.GCORE, true),
    AARCH64(Target.AARCH64, Dumper.KERNEL, false),
    AARCH64_STATIC_64K(Target.AARCH64_64K_PAGES, Dumper.KERNEL, true);

    private final Target target;
    private final Dumper dumper;
    private final boolean isStatic;

    /** A dumped program, with the lines that it printed before "ready": each a word and hexadecimal numbers. */
    public record Dumped(ProcessImage image, List<String> lines) implements AutoCloseable {
        public List<long[]> facts(String word) {
            return lines.stream()
                    .filter(line -> line.startsWith(word + " "))
                    .map(line -> Arrays.stream(line.split(" "))
                            .skip(1)
                            .mapToLong(Long::decode)
                            .toArray())
                    .toList();
        }

        @Override
        public void close() {
            image.close();
        }
    }

    Platform(Target target, Dumper dumper, boolean isStatic) {
        this.target = target;
        this.dumper = dumper;
        this.isStatic = isStatic;
    }

    public boolean isStatic() {
        return isStatic;
    }

    public Program build(Program program) {
        program.withoutLibgc().on(target);
        return isStatic ? program.flags("-static", "-s") : program;
    }

    public Dumped dump(Program program, Path directory, Object... arguments) {
        List<Object> words = new ArrayList<>(List.of(build(program).build()));
        words.addAll(List.of(arguments));
        Path folder = Dumper.newFolder(directory);
        try (RunningProgram running = dumper.start(target.command(words.toArray()), folder)) {
            List<String> lines = new ArrayList<>();
            for (String line = running.awaitLine(""); !line.equals("ready"); line = running.awaitLine("")) {
                lines.add(line);
            }
            return new Dumped(Snapshots.open(dumper.end(running, folder), ImageOptions.DEFAULTS), lines);
        }
    }
}
