package dev.gclens.analyzer.profile;

import dev.gclens.image.CallStack;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.image.symbol.Symbols;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** Unwinds the samples' stacks on a thread of its own, while the program goes on. Their copies can then be dropped. */
final class Unwinding implements AutoCloseable {
    private static final int MAX_FRAMES = 128;

    private final DwarfProcess dwarf = new DwarfProcess();
    private final ExecutorService thread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("gclens-unwind").daemon().factory());

    private final Map<List<Long>, CallStack> stacks = new HashMap<>();
    private @Nullable DebugInfo latest;

    Unwinding() {
        dwarf.start();
    }

    DwarfProcess dwarf() {
        return dwarf;
    }

    /** The image must stay open until that is done. */
    void submit(List<Sample> samples, ProcessImage image) {
        thread.execute(() -> {
            DebugInfo code = latest != null && latest.image().arena().equals(image.arena())
                    ? latest
                    : DebugInfo.none(image, Symbols.of(image), dwarf);
            latest = code;
            samples.forEach(sample -> sample.calls =
                    stacks.computeIfAbsent(code.unwind(sample.calls, MAX_FRAMES), CallStack.Unwound::new));
        });
    }

    /** Runs once all that has been submitted is done. */
    void then(Runnable action) {
        thread.execute(action);
    }

    void await() {
        CompletableFuture.runAsync(() -> {}, thread).join();
    }

    @Override
    public void close() {
        thread.close();
        dwarf.close();
    }
}
