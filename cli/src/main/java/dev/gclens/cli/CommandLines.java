package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Help;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Puts commands under one parser, in the same way for the program and for its shell. */
final class CommandLines {

    private CommandLines() {}

    static CommandLine of(Console console, Object parent, Map<String, Object> commands) {
        // Otherwise picocli looks for Groovy, and loads the JDK's SQL and time classes.
        System.setProperty("picocli.disable.closures", "true");
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        CommandLine top = withHelp(parent);
        commands.forEach((name, command) -> top.addSubcommand(name, withHelp(command)));
        Converters.register(top);
        return top.setExpandAtFiles(false)
                .setUsageHelpWidth(100)
                .setUsageHelpLongOptionsMaxWidth(30)
                .setOut(new PrintWriter(console.out().stream(), true, UTF_8))
                .setErr(new PrintWriter(console.err().stream(), true, UTF_8))
                .setColorScheme(Help.defaultColorScheme(console.out().colour() ? Help.Ansi.ON : Help.Ansi.OFF));
    }

    static int dispatch(CommandLine top, String[] arguments) throws Exception {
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
