package dev.gclens.cli;

import dev.gclens.reports.Product;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.OptionSpec;

/** The entry point: finds the command, runs it, and turns whatever happens into an exit code. */
@Command(
        name = "gclens",
        synopsisSubcommandLabel = "COMMAND",
        description = "Finds invisible pointers, false retentions and leaks in programs"
                + " that use the Boehm-Demers-Weiser collector (bdwgc).",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            " 0:Done; for check and run, no error was found.",
            " 1:check or run found an error, or diff too much growth.",
            " 2:Bad usage, or input that cannot be used.",
            " 3:check or run found no error, but saw too little to pass the program.",
            " 4:The program under run or profile failed, and no error was found.",
            "70:A fault in gclens itself."
        },
        footer = {"Example:", "  gclens analyze core", "  gclens check --help"})
public final class Main {
    /** In the order of the help. */
    private static final List<Map.Entry<String, Function<Console, Callable<Integer>>>> COMMANDS = List.of(
            Map.entry("analyze", console -> new AnalyzeCommand(console, new OneSnapshot.Judged())),
            Map.entry("check", CheckCommand::new),
            Map.entry("why", console -> new WhyCommand(console, new OneSnapshot())),
            Map.entry("show", console -> new ShowCommand(console, new OneSnapshot())),
            Map.entry("objects", console -> new ObjectsCommand(console, new OneSnapshot())),
            Map.entry("roots", console -> new RootsCommand(console, new OneSnapshot())),
            Map.entry("shell", ShellCommand::new),
            Map.entry("serve", ServeCommand::new),
            Map.entry("diff", DiffCommand::new),
            Map.entry("run", RunCommand::new),
            Map.entry("profile", ProfileCommand::new),
            Map.entry("capture", CaptureCommand::new),
            Map.entry("simulate", SimulateCommand::new));

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(execute(Console.ofProcess(), arguments));
    }

    static int execute(Console console, String... arguments) {
        return Failures.exitCodeOf(console, () -> {
            try (console) {
                return CommandLines.dispatch(commandLine(console, arguments.length > 0 ? arguments[0] : ""), arguments);
            }
        });
    }

    /** Holds only the command with this name, if there is one, since reading their annotations is slow. */
    static CommandLine commandLine(Console console, String name) {
        boolean known = COMMANDS.stream().anyMatch(command -> command.getKey().equals(name));
        Map<String, Object> commands = new LinkedHashMap<>();
        COMMANDS.stream()
                .filter(command -> !known || command.getKey().equals(name))
                .forEach(command ->
                        commands.put(command.getKey(), command.getValue().apply(console)));
        CommandLine top = CommandLines.of(console, new Main(), commands);
        top.getCommandSpec()
                .version("gclens " + Product.version())
                .addOption(OptionSpec.builder("-V", "--version")
                        .versionHelp(true)
                        .description("Show the version.")
                        .build());
        return top;
    }
}
