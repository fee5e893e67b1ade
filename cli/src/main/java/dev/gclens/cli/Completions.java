package dev.gclens.cli;

import dev.gclens.analyzer.result.Labelled;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** The completions for zsh and fish, from the commands' own descriptions. picocli writes the one for bash. */
final class Completions {

    private Completions() {}

    /** The words that an option takes, if it takes one of a few. */
    static List<String> valuesOf(OptionSpec option) {
        Object[] choices = option.auxiliaryTypes()[0].getEnumConstants();
        return choices == null
                ? List.of()
                : Stream.of(choices).map(choice -> ((Labelled) choice).label()).toList();
    }

    static String zsh(CommandLine gclens) {
        StringBuilder text =
                new StringBuilder("#compdef gclens\n\nif (( CURRENT == 2 )); then\n  local -a subcommands=(\n");
        gclens.getSubcommands()
                .forEach((name, command) -> text.append("    " + quoted(name + ":" + summary(command)) + "\n"));
        text.append(
                "  )\n  _describe command subcommands\n  return\nfi\nshift words\n(( CURRENT-- ))\ncase $words[1] in\n");
        gclens.getSubcommands().forEach((name, command) -> {
            text.append("  " + name + ") _arguments -S");
            for (OptionSpec option : command.getCommandSpec().options()) {
                List<String> values = valuesOf(option);
                String action =
                        !values.isEmpty() ? "(" + String.join(" ", values) + ")" : takesFile(option) ? "_files" : " ";
                String value = option.arity().max() > 0 ? ":" + option.paramLabel() + ":" + action : "";
                for (String spelling : option.names()) {
                    text.append(" \\\n    " + quoted("*" + spelling + "[" + option.description()[0] + "]" + value));
                }
            }
            text.append(" \\\n    '*:file:_files' ;;\n");
        });
        return text + "esac\n";
    }

    static String fish(CommandLine gclens) {
        StringBuilder text = new StringBuilder();
        gclens.getSubcommands().forEach((name, command) -> {
            text.append("complete -c gclens -n __fish_use_subcommand -f -a " + name + " -d " + quoted(summary(command))
                    + "\n");
            for (OptionSpec option : command.getCommandSpec().options()) {
                text.append("complete -c gclens -n '__fish_seen_subcommand_from " + name + "'");
                for (String spelling : option.names()) {
                    text.append(
                            spelling.startsWith("--")
                                    ? " -l " + spelling.substring(2)
                                    : " -s " + spelling.substring(1));
                }
                String value = takesFile(option) ? " -r" : " -x -a " + quoted(String.join(" ", valuesOf(option)));
                text.append((option.arity().max() > 0 ? value : "") + " -d " + quoted(option.description()[0]) + "\n");
            }
        });
        return text.toString();
    }

    private static boolean takesFile(OptionSpec option) {
        return option.auxiliaryTypes()[0] == Path.class;
    }

    private static String summary(CommandLine command) {
        return command.getCommandSpec().usageMessage().description()[0];
    }

    private static String quoted(String text) {
        return "'" + text.replace("'", "'\\''") + "'";
    }
}
