package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.function.Function;
import java.util.stream.Stream;

/** The command line, run in this process. */
record Invocation(int exitCode, String out, String err) {
    /** Each word is taken by its {@code toString}. */
    static Invocation of(Object... words) {
        return reading("", words);
    }

    static Invocation with(Function<Console, Integer> work) {
        return with("", work);
    }

    static Invocation reading(String input, Object... words) {
        return with(
                input,
                console -> Main.execute(
                        console, Stream.of(words).map(Object::toString).toArray(String[]::new)));
    }

    private static Invocation with(String input, Function<Console, Integer> work) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exitCode = work.apply(new Console(
                new ByteArrayInputStream(input.getBytes(UTF_8)),
                new Channel(out, false, false),
                new Channel(err, false, false)));
        return new Invocation(exitCode, out.toString(UTF_8), err.toString(UTF_8));
    }
}
