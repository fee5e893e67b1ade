package dev.gclens.image.trace;

import dev.gclens.image.Signals;
import dev.gclens.image.trace.CodeSearch.Library;
import dev.gclens.image.trace.linux.Alarm;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.Status;
import dev.gclens.image.trace.linux.SystemCall;
import java.io.File;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs a program with all its threads and descendants, and gives an observer to each process that has some library. */
public final class Tracer {
    private final int program;
    private final SignalRelay relay;
    private final CodeSearch search;
    private final Function<Tracee, Observer> observers;
    private final Tasks tasks = new Tasks();
    private final Traps traps = new Traps(tasks);

    /** The processes that are followed. One that is ending, or is being let go, is no longer among them. */
    private final Map<Tracee, Screening> followed = new LinkedHashMap<>();

    private final Set<Task> leaving = new HashSet<>();
    private @Nullable Status programEnd;
    private boolean programIsUntraced;

    private Tracer(int program, SignalRelay relay, CodeSearch search, Function<Tracee, Observer> observers) {
        this.program = program;
        this.relay = relay;
        this.search = search;
        this.observers = observers;
    }

    /**
     * Returns when the program's first process has ended. Any descendants that are left then go on untraced.
     *
     * @param message text that the library of interest contains, and that other files do not
     */
    public static Ending run(Invocation invocation, String message, Function<Tracee, Observer> observers) {
        return run(invocation, message, Alarm.PERIOD_NANOS, observers);
    }

    /** The same, with another period of ticks. */
    public static Ending run(
            Invocation invocation, String message, long periodNanos, Function<Tracee, Observer> observers) {
        return TracingThread.call(() -> {
            Status first = Launch.start(invocation);
            try (SignalRelay relay = new SignalRelay(first.thread());
                    Alarm _ = new Alarm(periodNanos)) {
                return new Tracer(first.thread(), relay, new CodeSearch(message), observers).follow(first, periodNanos);
            }
        });
    }

    private Ending follow(Status first, long periodNanos) {
        tasks.accept(first);
        long lastTick = System.nanoTime();
        while (programEnd == null) {
            Status status = tasks.next();
            if (status != null) {
                handle(status);
            } else if (programIsUntraced) {
                programEnd = followed.isEmpty() && leaving.isEmpty() ? Status.await(program) : Status.poll(program);
            }
            if (programEnd == null && !tasks.hasNews() && System.nanoTime() - lastTick > periodNanos / 2) {
                tick();
                lastTick = System.nanoTime();
            }
        }
        int signal = programEnd.fatalSignal();
        int exitCode = signal == 0 ? programEnd.exitCode() : 128 + signal;
        return new Ending(exitCode, signal == 0 ? "" : Signals.name(signal), releaseSurvivors());
    }

    private void tick() {
        relay.tick();
        tasks.releaseOrphans();
        followed.forEach((process, screening) -> {
            if (!process.isLosingThreads()) {
                screening.tick(process.liveThread());
                observeIfWanted(process, screening);
                process.tell(Observer::tick);
            }
        });
    }

    private void handle(Status status) {
        Status.Kind kind = status.kind();
        Task task = kind == Status.Kind.EXEC ? executed(status) : tasks.get(status.thread());
        if (kind == Status.Kind.DEAD) {
            programEnd = status.thread() == program ? status : programEnd;
            if (task != null) {
                forget(task);
            }
            return;
        }
        if (task == null) {
            Ptrace.resume(status.thread(), status.pendingSignal(), false);
            return;
        }
        task.takenUp();
        task.process().hearOf(task);
        int signal = kind == Status.Kind.SIGNAL ? traps.take(task, status.pendingSignal()) : 0;
        if (!task.isOurs()) {
            return;
        }
        switch (kind) {
            case SYSTEM_CALL -> calling(task);
            case CLONE, VFORK -> cloned(task, kind == Status.Kind.VFORK);
            case EXIT -> exiting(task);
            default -> {}
        }
        if (task.process().id() == program) {
            relay.programReceived(signal);
            relay.programSuspended(kind == Status.Kind.SUSPENDED);
        }
        resume(task, status, signal);
    }

    private void resume(Task task, Status status, int signal) {
        if (status.kind() == Status.Kind.EXIT) {
            Ptrace.resume(task.id(), 0, false);
            forget(task);
        } else if (!leaving.contains(task)) {
            Screening screening = followed.get(task.process());
            task.process().resume(task, status, signal, screening != null && screening.needsCalls());
        } else if (task.detach(status, signal)) {
            programIsUntraced |= task.process().id() == program;
            forget(task);
        }
    }

    /** The thread that execs takes over the process's id, and all the others are gone. */
    private Task executed(Status status) {
        boolean wasLeaving = false;
        for (int id : new int[] {status.thread(), Ptrace.eventMessage(status.thread())}) {
            Task former = tasks.get(id);
            if (former != null) {
                wasLeaving |= leaving.contains(former);
                List.copyOf(former.process().threads()).forEach(this::forget);
            }
        }
        Tracee process = new Tracee(status.thread(), tasks);
        Task task = process.addThread(status.thread());
        task.reported(status);
        if (wasLeaving) {
            leaving.add(task);
        } else {
            followed.put(process, Screening.afterExec(search, task.id()));
        }
        return task;
    }

    private void calling(Task task) {
        Tracee process = task.process();
        Screening screening = followed.get(process);
        SystemCall call = task.call();
        if (!task.mapped().isEmpty()) {
            process.tell(observer -> observer.mapped(task.mapped()));
        }
        if (call == null || screening == null) {
            return;
        }
        screening.calling(task.id(), call);
        observeIfWanted(process, screening);
        if (call.kind() == SystemCall.Kind.CLONE_UNTRACED && screening.has(Library.LEAK_SANITIZER)) {
            // LeakSanitizer is about to trace the process itself, and fails it if another tracer is in the way.
            process.tell(observer -> observer.ending(false));
            release(process);
            awaitRelease(1);
        } else {
            process.tell(observer -> observer.calling(call));
        }
    }

    private void cloned(Task task, boolean sharesMemory) {
        Tracee parent = task.process();
        int id = Ptrace.eventMessage(task.id());
        if (id == 0) {
            return;
        }
        boolean isThread = new File(Proc.path(task.id(), "task/" + id)).exists();
        Tracee process = isThread ? parent : parent.fork(id);
        Task child = process.addThread(id);
        Screening screening = followed.get(parent);
        Observer observer = parent.observer();
        if (leaving.contains(task)) {
            leaving.add(child);
        } else if (isThread) {
            parent.tell(Observer::threadStarted);
        } else if (screening != null && !sharesMemory) {
            followed.put(process, screening.afterFork());
            if (observer != null) {
                process.observeWith(observer.forked(process));
            }
        }
    }

    private void exiting(Task task) {
        Tracee process = task.process();
        Screening screening = followed.get(process);
        if (screening == null) {
            return;
        }
        int signal = new Status(task.id(), Ptrace.eventMessage(task.id())).fatalSignal();
        Registers registers = process.threads().size() > 1 ? task.registers() : null;
        if (signal == 0 && registers != null && registers.lastCall() != SystemCall.Kind.EXIT_PROCESS) {
            if (registers.lastCall() == SystemCall.Kind.EXIT_THREAD) {
                process.tell(Observer::threadEnding);
            } else {
                // Another thread is in exit or in exec. An exec cannot be stopped before this thread has gone.
                process.keepRegistersOfKilled(registers);
            }
            return;
        }
        screening.ending(task.id());
        observeIfWanted(process, screening);
        process.dyingOf(signal);
        process.tell(observer -> observer.ending(Signals.isCrash(signal)));
        unfollow(process);
    }

    private void observeIfWanted(Tracee process, Screening screening) {
        if (!process.isObserved() && screening.has(Library.WANTED)) {
            process.observeWith(observers.apply(process));
            process.tell(Observer::found);
        }
    }

    private int releaseSurvivors() {
        int survivors =
                (int) followed.keySet().stream().filter(Tracee::isObserved).count();
        tasks.processes().forEach(this::release);
        awaitRelease(0);
        return survivors;
    }

    private void release(Tracee process) {
        unfollow(process);
        leaving.addAll(process.threads());
        process.threads().forEach(Task::interruptUnlessStopped);
    }

    /** Acts on news until no more than {@code kept} threads wait to be let go. */
    private void awaitRelease(int kept) {
        long start = System.nanoTime();
        while (leaving.size() > kept && System.nanoTime() - start < Tasks.PATIENCE_NANOS) {
            Status status = tasks.next();
            if (status != null) {
                handle(status);
            }
        }
    }

    private void forget(Task task) {
        leaving.remove(task);
        task.process().removeThread(task);
        if (task.process().threads().isEmpty()) {
            unfollow(task.process());
        }
    }

    private void unfollow(Tracee process) {
        followed.remove(process);
        process.stopObserving();
    }
}
