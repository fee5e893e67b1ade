package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.Snapshot;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description = {
            "Load a snapshot once, and ask about it: analyze, check, why, show, objects and roots.",
            "It reads commands from a terminal or a pipe. Earlier results are $1, $2 and so on."
        },
        footer = {"Example:", "  gclens shell core", "  echo 'objects --sort retained --limit 5' | gclens shell core"})
final class ShellCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    private final SnapshotArgument argument = new SnapshotArgument();

    @Mixin
    private final FindingOptions findings = new FindingOptions();

    ShellCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() throws IOException {
        if (argument.isStandardInput()) {
            throw new UsageException("the shell reads its commands from standard input: name a file for the snapshot");
        }
        try (Snapshot snapshot = argument.open(console, findings)) {
            Session session = new Session(console, argument, snapshot);
            if (console.isInteractive()) {
                Prompt.run(session);
            } else {
                BufferedReader lines = new BufferedReader(new InputStreamReader(console.in(), UTF_8));
                for (String line = lines.readLine(); line != null && session.execute(line); ) {
                    line = lines.readLine();
                }
            }
        }
        return ExitCode.OK;
    }
}
