package dev.gclens.image.trace;

import dev.gclens.image.FatalSignal;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.trace.copy.ProcessCopy;
import dev.gclens.image.trace.linux.SystemCall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** An observer that is as intrusive as it can be: it watches {@code counter}, and copies the process at every tick. */
final class Recorder implements Observer {
    final Tracee process;
    int writes;
    int threadsEnded;
    int threadsAtEnd;
    long counterAtEnd = -1;
    FatalSignal fatalSignal;
    final List<String> failures = new ArrayList<>();

    private final List<Recorder> all;
    private final boolean followCalls;
    private long counter;

    Recorder(Tracee process, List<Recorder> all, boolean followCalls) {
        this.process = process;
        this.all = all;
        this.followCalls = followCalls;
        process.followCalls(followCalls);
        all.add(this);
    }

    @Override
    public void found() {
        look(image -> counter = Symbols.of(image).addressOf("counter").orElseThrow());
        process.watch(List.of(counter), List.of());
    }

    @Override
    public Observer forked(Tracee child) {
        Recorder recorder = new Recorder(child, all, followCalls);
        recorder.counter = counter;
        child.watch(List.of(counter), List.of());
        return recorder;
    }

    @Override
    public void calling(SystemCall call) {}

    @Override
    public void wrote(int writesByThread) {
        writes++;
    }

    @Override
    public void threadEnding() {
        threadsEnded++;
        tick();
    }

    @Override
    public void ending(boolean crashed) {
        look(image -> {
            threadsAtEnd = image.threads().size();
            counterAtEnd = image.memory().word(counter);
            fatalSignal = crashed ? image.fatalSignal() : null;
        });
    }

    @Override
    public void tick() {
        look(_ -> {});
    }

    @Override
    public void close() {}

    private void look(Consumer<ProcessImage> reader) {
        try (ProcessCopy copy = process.copy();
                ProcessImage image = copy.image(ImageOptions.DEFAULTS)) {
            reader.accept(image);
        } catch (IOException failure) {
            failures.add(failure.getMessage());
        }
    }
}
