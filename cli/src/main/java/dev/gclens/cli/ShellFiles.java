package dev.gclens.cli;

import dev.gclens.reports.Product;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.UsageMessageSpec;

/** Writes the man page and the shell completions of a release, from the commands' own descriptions. */
public final class ShellFiles {
    private final StringBuilder page = new StringBuilder();

    private ShellFiles() {}

    /** The argument is the release's {@code share} folder. */
    public static void main(String[] arguments) throws IOException {
        CommandLine gclens = Main.commandLine(Console.ofProcess(), "");
        write(Path.of(arguments[0], "man/man1/gclens.1"), new ShellFiles().manPage(gclens.getCommandSpec()));
        write(Path.of(arguments[0], "bash-completion/completions/gclens"), AutoComplete.bash("gclens", gclens));
        write(Path.of(arguments[0], "zsh/site-functions/_gclens"), Completions.zsh(gclens));
        write(Path.of(arguments[0], "fish/vendor_completions.d/gclens.fish"), Completions.fish(gclens));
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private String manPage(CommandSpec gclens) {
        page.append(".TH GCLENS 1 \"\" \"gclens " + Product.version() + "\"\n.nh\n.ad l\n");
        page.append(".SH NAME\ngclens \\- check the heap of a program that uses bdwgc\n");
        page.append(".SH SYNOPSIS\n.B gclens\n.I COMMAND\n[OPTIONS] ARGUMENTS\n.SH DESCRIPTION\n");
        text(gclens.usageMessage().description());
        page.append(".SH COMMANDS\n");
        gclens.subcommands().values().forEach(this::command);
        page.append(".SH EXIT STATUS\n");
        gclens.usageMessage().exitCodeList().forEach((code, meaning) -> item(code.strip(), meaning));
        page.append(".SH ENVIRONMENT\n");
        item("NO_COLOR", "If set and not empty, turns colour off.");
        item("GCLENS_JAVA_OPTIONS", "Further options for the JVM. None is needed, not even for a large heap.");
        return page.toString();
    }

    private void command(CommandLine command) {
        UsageMessageSpec usage = command.getCommandSpec().usageMessage();
        page.append(".SS ");
        text(command.getHelp().synopsis(0).strip().replaceAll("\\s+", " "));
        text(usage.description());
        for (ArgSpec argument : command.getCommandSpec().args()) {
            if (!(argument instanceof OptionSpec option)) {
                item(argument.paramLabel(), argument.description());
            } else if (!option.hidden() && !option.usageHelp()) {
                String value = option.arity().max() > 0 ? " " + option.paramLabel() : "";
                item(String.join(", ", option.names()) + value, option.description());
            }
        }
        page.append(".PP\n.nf\n");
        text(usage.footer());
        page.append(".fi\n");
    }

    private void item(String term, String... description) {
        page.append(".TP\n.B ");
        text(term);
        text(description);
    }

    private void text(String... lines) {
        for (String line : lines) {
            line.replace("%n", "\n")
                    .lines()
                    .forEach(part -> page.append("\\&"
                            + part.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq") + "\n"));
        }
    }
}
