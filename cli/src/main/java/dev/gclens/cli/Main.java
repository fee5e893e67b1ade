package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.reports.Product;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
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
            Map.entry("analyze", AnalyzeCommand::new),
            Map.entry("check", CheckCommand::new),
            Map.entry("why", WhyCommand::new),
            Map.entry("objects", ObjectsCommand::new),
            Map.entry("roots", RootsCommand::new),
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
                return dispatch(console, arguments);
            }
        });
    }

    private static int dispatch(Console console, String[] arguments) throws Exception {
        CommandLine top = commandLine(console, arguments.length > 0 ? arguments[0] : "");
        CommandLine.ParseResult parsed = top.parseArgs(arguments);
        if (CommandLine.printHelpIfRequested(parsed)) {
            return ExitCode.OK;
        }
        if (!parsed.hasSubcommand()) {
            top.usage(top.getErr());
            return ExitCode.UNUSABLE;
        }
        Callable<?> command = (Callable<?>) parsed.subcommand().commandSpec().userObject();
        return (Integer) command.call();
    }

    /** Holds only the command with this name, if there is one, since reading their annotations is slow. */
    static CommandLine commandLine(Console console, String name) {
        // Otherwise picocli looks for Groovy, and loads the JDK's SQL and time classes.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        CommandLine top = withHelp(new Main());
        top.getCommandSpec()
                .version("gclens " + Product.version())
                .addOption(OptionSpec.builder("-V", "--version")
                        .versionHelp(true)
                        .description("Show the version.")
                        .build());
        boolean known = COMMANDS.stream().anyMatch(command -> command.getKey().equals(name));
        for (Map.Entry<String, Function<Console, Callable<Integer>>> command : COMMANDS) {
            if (!known || command.getKey().equals(name)) {
                top.addSubcommand(command.getKey(), withHelp(command.getValue().apply(console)));
            }
        }
        Converters.register(top);
        return top.setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setOut(new PrintWriter(console.out().stream(), true, UTF_8))
                .setErr(new PrintWriter(console.err().stream(), true, UTF_8))
                .setColorScheme(Help.defaultColorScheme(console.out().colour() ? Help.Ansi.ON : Help.Ansi.OFF));
    }

    private static CommandLine withHelp(Object command) {
        CommandLine commandLine = new CommandLine(command);
        CommandSpec spec = commandLine.getCommandSpec();
        spec.addOption(OptionSpec.builder("-h", "--help")
                .usageHelp(true)
                .description("Show this help.")
                .build());
        spec.usageMessage()
                .abbreviateSynopsis(true)
                .sortOptions(false)
                .descriptionHeading("%n")
                .parameterListHeading("%nArguments:%n")
                .optionListHeading("%nOptions:%n")
                .commandListHeading("%nCommands:%n")
                .footerHeading("%n");
        return commandLine;
    }
}
