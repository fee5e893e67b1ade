package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.image.Progress;
import dev.gclens.reports.Printable;
import java.io.FileDescriptor;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** The process's two output streams, and the progress meter that must keep out of their way. */
final class Console implements AutoCloseable {
    private final ProgressMeter meter;
    private final Channel out;
    private final Channel err;
    private final @Nullable Timings timings = System.getenv("GCLENS_TIMINGS") == null ? null : new Timings();

    Console(Channel out, Channel err) {
        this.meter = new ProgressMeter(err);
        this.out = hidingMeter(out);
        this.err = hidingMeter(err);
    }

    static Console ofProcess() {
        return new Console(Channel.of(FileDescriptor.out, 1), Channel.of(FileDescriptor.err, 2));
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
        new PrintStream(err.stream(), true, UTF_8).println("gclens: " + Printable.of(message));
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
