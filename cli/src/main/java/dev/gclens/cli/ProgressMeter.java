package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.image.Progress;
import dev.gclens.reports.Printable;
import java.io.PrintStream;
import org.jspecify.annotations.Nullable;

/** Shows long work: on a terminal as one line that is rewritten, and in a log as a line for each activity. */
final class ProgressMeter implements Progress {
    private static final long SILENCE_MILLIS = 1000;
    private static final long REDRAW_MILLIS = 200;
    private static final String ERASE_LINE = "\r\u001b[K";

    private record State(String activity, long done, long total) {}

    private final Channel channel;
    private volatile @Nullable State state;
    private @Nullable Thread ticker;
    private String shown = "";

    ProgressMeter(Channel channel) {
        this.channel = channel;
    }

    @Override
    public void update(String activity, long done, long total) {
        state = new State(activity, done, total);
    }

    synchronized void start() {
        if (ticker == null) {
            ticker = Thread.ofPlatform().daemon().name("progress").start(this::tick);
        }
    }

    private void tick() {
        try {
            Thread.sleep(SILENCE_MILLIS);
            while (true) {
                draw();
                Thread.sleep(REDRAW_MILLIS);
            }
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    synchronized void draw() {
        State now = state;
        if (now == null) {
            return;
        }
        String percent =
                channel.terminal() && now.total() > 0 ? " " + (int) (100.0 * now.done() / now.total()) + "%" : "";
        String line = "gclens: " + Printable.of(now.activity()) + "…" + percent;
        if (!line.equals(shown)) {
            print(channel.terminal() ? ERASE_LINE + line : line + "\n");
            shown = line;
        }
    }

    /** Takes the line off the terminal, until the next update. */
    synchronized void hide() {
        state = null;
        if (channel.terminal() && !shown.isEmpty()) {
            print(ERASE_LINE);
            shown = "";
        }
    }

    synchronized void stop() {
        hide();
        if (ticker != null) {
            ticker.interrupt();
        }
    }

    private void print(String text) {
        new PrintStream(channel.stream(), true, UTF_8).print(text);
    }
}
