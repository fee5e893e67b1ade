package dev.gclens.cli;

import dev.gclens.image.Progress;
import java.util.ArrayList;
import java.util.List;

/** Notes how long each activity takes, for whoever asks where the time goes. */
final class Timings implements Progress {
    private final List<String> lines = new ArrayList<>();
    private String current = "opening";
    private long since = System.nanoTime();

    @Override
    public synchronized void update(String activity, long done, long total) {
        if (!activity.equals(current)) {
            long now = System.nanoTime();
            lines.add(current + ": " + (now - since) / 1_000_000 + " ms");
            current = activity;
            since = now;
        }
    }

    /** Ends the last activity, and gives a line for each. */
    synchronized List<String> finish() {
        update("", 0, 0);
        return lines;
    }
}
