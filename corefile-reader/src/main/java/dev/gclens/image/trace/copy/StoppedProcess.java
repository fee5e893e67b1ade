package dev.gclens.image.trace.copy;

import dev.gclens.image.Architecture;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.SignalInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A process none of whose threads can run its code.
 *
 * @param threads at least one; if a signal is killing the process, the thread that took it comes first
 * @param signalStacks those that are known of the addresses given to {@code sigaltstack}
 *
 */
public record StoppedProcess(
        int id, List<Registers> threads, @Nullable SignalInfo fatalSignal, List<Long> signalStacks) {
    Architecture architecture() {
        return threads.getFirst().architecture();
    }

    /** Once the main thread has ended, /proc shows the process's memory only under another thread's id. */
    int liveThread() {
        return threads.getFirst().thread();
    }

    ProcessMemory memory() {
        return new ProcessMemory(liveThread());
    }
}
