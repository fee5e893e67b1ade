package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.Addresses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The viewers' own readers take the exports of a real program, and arrive at the figures of the report. */
class ExportsTest {
    @TempDir
    static Path directory;

    private static Path core;
    private static Analysis analysis;

    @BeforeAll
    static void export() {
        Command command = Command.of(Program.of(Program.source("listeners.c")).build(), 1000);
        core = Dumper.KERNEL.atLine("served", command, directory);
        Invocation invocation = Invocation.of(
                "analyze",
                core,
                "-o",
                directory.resolve("heap.pprof"),
                "-o",
                directory.resolve("heap.folded"),
                "-o",
                directory.resolve("heap.heapsnapshot"));
        assertThat(invocation.exitCode()).isZero();
        try (Snapshot snapshot = Snapshot.open(core, Options.DEFAULTS)) {
            analysis = snapshot.analyze();
        }
    }

    @Test
    void pprofReadsTheProfile() {
        Command pprof =
                Command.of(Tools.pprof(), "-top", "-sample_index=inuse_objects", directory.resolve("heap.pprof"));

        assertThat(pprof.output())
                .contains("of 3001 total")
                .containsPattern("\\b2000 +[\\d.]+%  ->listeners\n")
                .containsPattern("\n +1500 .* char\\[]\n");
    }

    @Test
    void foldedStacksAddUpToTheReachableBytes() throws IOException {
        List<String> lines = Files.readAllLines(directory.resolve("heap.folded"));

        assertThat(lines.getFirst()).startsWith("server;->listeners;struct listener;char[] ");
        assertThat(lines.stream()
                        .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                        .sum())
                .isEqualTo(analysis.check().heap().reachable().bytes());
    }

    @Test
    void memlabFindsTheSameRetainedSizesInTheHeapSnapshot() {
        Path reports = Tools.projectRoot().resolve("reports");
        Tools.file(reports.resolve("node_modules/@memlab/core"));
        Retainer server = analysis.retainers().getFirst().children().getFirst();
        // memlab counts a local's references as any other, as `why` does.
        long retained;
        try (Snapshot snapshot = Snapshot.open(core, Options.DEFAULTS)) {
            retained = snapshot.why(Addresses.hex(server.address())).retained().bytes();
        }

        String nodes = Command.of(
                        Tools.node(),
                        reports.resolve("src/test/js/read-heap-snapshot.js"),
                        directory.resolve("heap.heapsnapshot"))
                .output();

        assertThat(nodes)
                .startsWith("0\t" + analysis.check().heap().reachable().bytes() + "\t")
                .contains(server.own().bytes() + "\t" + retained + "\t2\t<struct\u00a0server "
                        + Addresses.hex(server.address()) + ">");
    }
}
