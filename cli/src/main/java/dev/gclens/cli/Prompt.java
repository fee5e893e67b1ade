package dev.gclens.cli;

import dev.gclens.analyzer.result.Match;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jline.reader.Candidate;
import org.jline.reader.Completer;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Reads a {@link Session}'s commands from a terminal, with line editing, history and completion. */
record Prompt(Session session) implements Completer {

    /** What comes before the last member of an expression. */
    private static final Pattern OWNER = Pattern.compile("(.+)(?:->|\\.)\\w*");

    static void run(Session session) throws IOException {
        try (Terminal terminal = TerminalBuilder.builder()
                .system(true)
                // Asking the terminal about this would swallow what has been typed ahead.
                .graphemeCluster(false)
                .build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .completer(new Prompt(session))
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            terminal.writer().println("`help` lists the commands, Tab completes, and Ctrl-D leaves.");
            for (boolean goesOn = true; goesOn; ) {
                try {
                    goesOn = session.execute(reader.readLine("gclens> "));
                } catch (UserInterruptException _) {
                    // Ctrl-C drops the line.
                } catch (EndOfFileException _) {
                    goesOn = false;
                }
            }
        }
    }

    @Override
    public void complete(LineReader reader, ParsedLine line, List<Candidate> candidates) {
        choices(line.words().subList(0, line.wordIndex()), line.word())
                .filter(choice -> Printable.of(choice).equals(choice))
                .forEach(choice -> candidates.add(new Candidate(
                        choice, choice, null, null, null, null, line.wordIndex() == 0 || choice.startsWith("-"))));
    }

    Stream<String> choices(List<String> before, String word) {
        Map<String, CommandLine> commands = session.commands().getSubcommands();
        CommandLine command = before.isEmpty() ? null : commands.get(before.getFirst());
        if (command == null) {
            return Stream.concat(commands.keySet().stream(), Stream.of("help", "quit"));
        }
        if (word.startsWith("-")) {
            return command.getCommandSpec().optionsMap().keySet().stream();
        }
        OptionSpec option = command.getCommandSpec().optionsMap().get(before.getLast());
        if (option != null && option.arity().max() > 0 && !before.getLast().equals("--retainer")) {
            return before.getLast().equals("--type")
                    ? named(word, Match.Kind.TYPE)
                    : Completions.valuesOf(option).stream();
        }
        Matcher owner = OWNER.matcher(word);
        return owner.matches() ? fieldsOf(owner.group(1)) : named(word, Match.Kind.VARIABLE);
    }

    private Stream<String> named(String text, Match.Kind kind) {
        return session.snapshot().search(text).stream()
                .filter(match -> match.kind() == kind)
                .map(Match::name);
    }

    private Stream<String> fieldsOf(String owner) {
        try {
            return session.snapshot().fieldsOf(session.expand(owner)).stream().map(field -> owner + field);
        } catch (UsageException noSuchResult) {
            return Stream.empty();
        }
    }
}
