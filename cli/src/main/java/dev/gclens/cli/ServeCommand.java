package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.Snapshot;
import java.io.IOException;
import java.io.PrintStream;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = {
            "Load a snapshot once, and walk it in a browser.",
            "It prints its address, which only this machine can open, and runs until Ctrl-C."
        },
        footer = {"Example:", "  gclens serve core", "  gclens serve core --port 8080 --show-contents"})
final class ServeCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private final SnapshotArgument argument = new SnapshotArgument();

    @Option(names = "--port", paramLabel = "PORT", description = "Listen on this port. The default is any free one.")
    private int port;

    @Mixin
    private final FindingOptions findings = new FindingOptions();

    ServeCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        if (port < 0 || port > 0xFFFF) {
            throw new UsageException("--port " + port + " is no port: give one from 1 to 65535");
        }
        try (LocalServer server = new LocalServer(port);
                Snapshot snapshot = argument.open(console, findings)) {
            server.start(new Routes(argument.name(), snapshot), console);
            new PrintStream(console.out().stream(), true, UTF_8).println(server.address());
            Thread.currentThread().join();
        } catch (IOException failure) {
            throw UsageException.cannot("listen on port " + port, failure);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return ExitCode.OK;
    }
}
