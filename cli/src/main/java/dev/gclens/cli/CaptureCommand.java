package dev.gclens.cli;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.trace.Capture;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Write a live process as an ELF core, and let it go on.",
        footer = {"Example:", "  gclens capture 4242 -o server.core"})
final class CaptureCommand implements Callable<Integer> {
    private final Console console;

    @Parameters(paramLabel = "PID", description = "The process's id.")
    private int process;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Where the core goes. The default is core.PID.")
    private @Nullable Path file;

    CaptureCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Path core = file == null ? Path.of("core." + process) : file;
        Capture.Effect[] effect = new Capture.Effect[1];
        new CoreOutput(core, List.of()).write(pending -> effect[0] = Capture.write(process, pending));
        console.say("wrote " + core + "; process " + process + " was paused for "
                + Quantities.count(effect[0].pause().toMillis()) + " ms");
        for (int thread : effect[0].leftShort()) {
            console.say("thread " + thread + " was blocked in a write or a receive, which has returned a short count");
        }
        return ExitCode.OK;
    }
}
