package dev.gclens.cli;

import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.image.Addresses;
import dev.gclens.reports.Format;
import dev.gclens.reports.ReportWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jline.reader.impl.DefaultParser;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;

/** The commands of {@code shell}, on its one snapshot, and the names of their results. */
final class Session {
    private static final Pattern RESULT = Pattern.compile("^\\$(\\d{1,9})(?:\\[(\\d{1,9})])?");

    private final Console console;
    private final SnapshotArgument argument;
    private final Snapshot snapshot;
    private final List<Result> results = new ArrayList<>();
    private boolean isPrepared;

    /** One address, or the rows of a listing. */
    private record Result(List<Long> addresses, boolean isListing) {}

    Session(Console console, SnapshotArgument argument, Snapshot snapshot) {
        this.console = console;
        this.argument = argument;
        this.snapshot = snapshot;
    }

    Snapshot snapshot() {
        return snapshot;
    }

    /** False once the user has asked to leave. A command that fails says why, and the session goes on. */
    boolean execute(String line) {
        List<String> words =
                new DefaultParser().parse(line.replace("\uFEFF", "").strip(), 0).words();
        String first = words.isEmpty() ? "" : words.getFirst();
        if (first.equals("quit") || first.equals("exit")) {
            return false;
        }
        if (!first.isEmpty() && !first.startsWith("#")) {
            Failures.exitCodeOf(console, () -> dispatch(words));
            console.rest();
        }
        return true;
    }

    /** New for each line, since a command keeps its options. */
    CommandLine commands() {
        Map<String, Object> commands = new LinkedHashMap<>();
        commands.put("analyze", new AnalyzeCommand(console, new Loaded(false)));
        commands.put("check", new Check());
        commands.put("why", new WhyCommand(console, new Loaded(false)));
        commands.put("show", new ShowCommand(console, new Loaded(false)));
        commands.put("objects", new ObjectsCommand(console, new Loaded(true)));
        commands.put("roots", new RootsCommand(console, new Loaded(false)));
        CommandLine top = CommandLines.of(console, new Top(), commands);
        // The examples are for the command line.
        top.getSubcommands()
                .values()
                .forEach(command -> command.getCommandSpec()
                        .usageMessage()
                        .footer(new String[0])
                        .footerHeading(""));
        return top;
    }

    /** With the address in place of a result's name. */
    String expand(String word) {
        Matcher name = RESULT.matcher(word);
        if (!name.find()) {
            return word;
        }
        int number = Integer.parseInt(name.group(1));
        if (number < 1 || number > results.size()) {
            throw new UsageException("there is no result $" + number + " yet: `show`, `why` and `objects` name theirs");
        }
        Result result = results.get(number - 1);
        boolean picksRow = result.isListing && name.group(2) != null;
        int row = picksRow ? Integer.parseInt(name.group(2)) : 0;
        if (row >= result.addresses.size()) {
            throw new UsageException("the last row of $" + number + " that has a name is $" + number + "["
                    + (result.addresses.size() - 1) + "]");
        }
        return Addresses.hex(result.addresses.get(row)) + word.substring(picksRow ? name.end() : name.end(1));
    }

    private int dispatch(List<String> typed) throws Exception {
        List<String> words = new ArrayList<>(typed.stream().map(this::expand).toList());
        if (words.getFirst().equals("help")) {
            words.removeFirst();
            words.add("--help");
        }
        CommandSpec own = CommandSpec.forAnnotatedObject(new ShellCommand(console));
        for (String word : words) {
            if (own.optionsMap().containsKey(word)) {
                throw new UsageException(word + " applies to the whole session: give it to `gclens shell`");
            }
        }
        return CommandLines.dispatch(commands(), words.toArray(String[]::new));
    }

    @Command(
            name = "",
            customSynopsis = "COMMAND [OPTIONS]",
            description = {
                "`help COMMAND` gives a command's options, and `quit` leaves.",
                "$1 is the first result, $1->next a way on from it, and $2[0] the first row of a listing."
            })
    private static final class Top {}

    private final class Loaded extends Questioned {
        private final boolean lists;
        private Supplier<List<Long>> noted = List::of;

        Loaded(boolean lists) {
            this.lists = lists;
        }

        @Override
        String name() {
            return argument.name();
        }

        @Override
        <T> int answer(Console console, Map<Format, ReportWriter<T>> writers, Function<Snapshot, T> question) {
            Outputs<T> outputs = argument.plan(output, writers, console);
            if (!isPrepared) {
                snapshot.prepare();
                isPrepared = true;
            }
            outputs.write(question.apply(snapshot));
            List<Long> addresses = noted.get();
            if (!addresses.isEmpty()) {
                results.add(new Result(addresses, lists));
                String name = "$" + results.size();
                console.note(
                        lists
                                ? name + "[0], " + name + "[1] and so on are these rows"
                                : name + " = " + Addresses.hex(addresses.getFirst()));
            }
            return ExitCode.OK;
        }

        @Override
        void note(Supplier<List<Long>> addresses) {
            noted = addresses;
        }
    }

    @Command(description = {"Give only the findings.", "Formats: text, json, html, sarif, junit, dot."})
    private final class Check implements Callable<Integer> {
        @Mixin
        private final OutputOptions output = new OutputOptions();

        @Mixin
        private final GateOptions terms = new GateOptions();

        @Mixin
        private final NoteOption notes = new NoteOption();

        @Override
        public Integer call() {
            List<Path> inputs = argument.files();
            Gate gate = terms.gate(inputs);
            inputs.addAll(terms.files());
            notes.applyTo(output.plan(GateOptions.WRITERS, inputs, console.out()))
                    .write(terms.judge(
                            gate, List.of(CheckCommand.checked(argument.name(), snapshot, gate)), List.of()));
            return ExitCode.OK;
        }
    }
}
