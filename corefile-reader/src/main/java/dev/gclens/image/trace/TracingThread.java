package dev.gclens.image.trace;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Traces on a thread of its own. When that ends, the kernel undoes whatever tracing is left, even after a fault. */
final class TracingThread {
    private TracingThread() {}

    static <T> T call(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(
                            work,
                            task -> Thread.ofPlatform().name("gclens-trace").start(task))
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }
}
