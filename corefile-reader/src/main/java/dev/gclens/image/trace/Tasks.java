package dev.gclens.image.trace;

import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Status;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** All the traced threads, and the news of them that has not been acted on yet. */
final class Tasks {
    /** A thread that takes longer to stop is stuck in the kernel, perhaps waiting for one that we have stopped. */
    static final long PATIENCE_NANOS = 2_000_000_000L;

    private final Map<Integer, Task> byId = new HashMap<>();
    private final Deque<Status> news = new ArrayDeque<>();

    /** A new thread can report before the thread that made it has. It waits here to be claimed. */
    private final Map<Integer, Newcomer> unclaimed = new HashMap<>();

    private record Newcomer(Status status, long since) {}

    @Nullable
    Task get(int id) {
        return byId.get(id);
    }

    void add(Task task) {
        byId.put(task.id(), task);
        Newcomer early = unclaimed.remove(task.id());
        if (early != null) {
            accept(early.status());
        }
    }

    void remove(Task task) {
        byId.remove(task.id(), task);
    }

    List<Tracee> processes() {
        return byId.values().stream().map(Task::process).distinct().toList();
    }

    boolean hasNews() {
        return !news.isEmpty();
    }

    /** Null if the alarm rings first, or nothing is traced. */
    @Nullable
    Status next() {
        if (news.isEmpty()) {
            receive();
        }
        return news.poll();
    }

    /** Waits until none of these threads can run the program's code. They stay so until their news is acted on. */
    boolean stop(Collection<Task> threads) {
        threads.forEach(Task::interruptIfRunning);
        long start = System.nanoTime();
        for (Task thread : threads) {
            while (!thread.isDead() && thread.registers() == null) {
                if (System.nanoTime() - start > PATIENCE_NANOS) {
                    return false;
                }
                receive();
            }
        }
        return true;
    }

    /** Lets go of children whose parent was killed before it could report them. */
    void releaseOrphans() {
        unclaimed.values().removeIf(newcomer -> {
            boolean isOrphan = System.nanoTime() - newcomer.since() > PATIENCE_NANOS;
            if (isOrphan) {
                Ptrace.detach(newcomer.status().thread(), 0);
            }
            return isOrphan;
        });
    }

    void accept(Status status) {
        Task task = byId.get(status.thread());
        if (task != null) {
            task.reported(status);
        } else if (status.kind() == Status.Kind.PAUSED || status.kind() == Status.Kind.SUSPENDED) {
            unclaimed.put(status.thread(), new Newcomer(status, System.nanoTime()));
            return;
        } else {
            unclaimed.remove(status.thread());
        }
        news.add(status);
    }

    private void receive() {
        Status status = Status.awaitAny();
        if (status != null) {
            accept(status);
        }
    }
}
