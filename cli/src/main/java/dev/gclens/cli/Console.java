package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.image.Progress;
import dev.gclens.reports.Printable;
import java.io.FileDescriptor;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** The process's standard streams, and the progress meter that must keep out of their way. */
final class Console implements AutoCloseable {
    private final ProgressMeter meter;
    private final InputStream in;
    private final Channel out;
    private final Channel err;
    private final @Nullable Timings timings = System.getenv("GCLENS_TIMINGS") == null ? null : new Timings();

    Console(InputStream in, Channel out, Channel err) {
        this.in = in;
        this.meter = new ProgressMeter(err);
        this.out = hidingMeter(out);
        this.err = hidingMeter(err);
    }

    static Console ofProcess() {
        return new Console(System.in, Channel.of(FileDescriptor.out, 1), Channel.of(FileDescriptor.err, 2));
    }

    InputStream in() {
        return in;
    }

    /** Whether a person types the input, and reads the output. */
    boolean isInteractive() {
        return out.terminal() && Channel.of(FileDescriptor.in, 0).terminal();
    }

    /** Takes the progress meter away until there is more work. */
    void rest() {
        meter.hide();
    }

    Channel out() {
        return out;
    }

    Channel err() {
        return err;
    }

    /** Shows what it hears on standard error, once the work has taken a second. */
    Progress progress() {
        if (timings != null) {
            return timings;
        }
        meter.start();
        return meter;
    }

    /** One line on standard error. */
    void say(String message) {
        note("gclens: " + message);
    }

    /** The same, without the program's name. */
    void note(String line) {
        new PrintStream(err.stream(), true, UTF_8).println(Printable.of(line));
    }

    @Override
    public void close() {
        meter.stop();
        if (timings != null) {
            timings.finish().forEach(this::say);
        }
    }

    private Channel hidingMeter(Channel channel) {
        OutputStream stream = new FilterOutputStream(channel.stream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                meter.hide();
                channel.stream().write(bytes, offset, length);
            }
        };
        return new Channel(stream, channel.terminal(), channel.colour());
    }
}
