package dev.gclens.cli;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import java.nio.file.Path;

/** Cores of a server whose list of listeners has grown. */
final class Servers {
    private Servers() {}

    static Path program() {
        return Program.of(Program.source("listeners.c")).flags("-g").build();
    }

    static Path core(Path directory) {
        return Dumper.KERNEL.atLine("served", Command.of(program(), 3000), directory);
    }
}
