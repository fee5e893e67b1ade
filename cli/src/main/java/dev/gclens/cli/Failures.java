package dev.gclens.cli;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.SnapshotException;
import dev.gclens.reports.Product;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Tells the user what went wrong. Only a fault in gclens itself gets a stack trace. */
final class Failures {
    private Failures() {}

    static int exitCodeOf(Console console, Callable<Integer> work) {
        try {
            return work.call();
        } catch (ParameterException misuse) {
            console.say(describe(misuse));
            return ExitCode.UNUSABLE;
        } catch (Throwable failure) {
            return report(failure, console);
        }
    }

    private static String describe(ParameterException misuse) {
        List<String> suggestions =
                misuse instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        String command =
                misuse.getCommandLine().getCommandSpec().qualifiedName().strip();
        String message = misuse instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()
                ? "unexpected '" + unmatched.getUnmatched().getFirst() + "'"
                : misuse.getMessage();
        return message + (suggestions.isEmpty() ? "" : "; did you mean " + suggestions.getFirst() + "?") + " (see `"
                + (command.isEmpty() ? "help" : command + " --help") + "`)";
    }

    static int report(Throwable failure, Console console) {
        // A failure on another thread arrives wrapped.
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SnapshotException || cause instanceof UsageException) {
                console.say(String.valueOf(cause.getMessage()));
                return ExitCode.UNUSABLE;
            }
            if (cause instanceof OutOfMemoryError) {
                console.say("out of memory, with "
                        + Quantities.bytes(Runtime.getRuntime().maxMemory())
                        + " to use: run this on a larger machine, or use `gclens check`, which needs the least");
                return ExitCode.UNUSABLE;
            }
        }
        console.say("internal error, which is a fault in gclens " + Product.version()
                + " and says nothing about your program:");
        StringWriter trace = new StringWriter();
        failure.printStackTrace(new PrintWriter(trace));
        trace.toString().replace('\t', ' ').lines().forEach(console::say);
        return ExitCode.FAULT;
    }
}
