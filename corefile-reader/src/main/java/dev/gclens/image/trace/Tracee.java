package dev.gclens.image.trace;

import dev.gclens.image.CallStack;
import dev.gclens.image.Range;
import dev.gclens.image.Signals;
import dev.gclens.image.ThreadState;
import dev.gclens.image.trace.copy.CorePlan;
import dev.gclens.image.trace.copy.ProcessCopy;
import dev.gclens.image.trace.copy.StoppedProcess;
import dev.gclens.image.trace.linux.MissingLink;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.SignalInfo;
import dev.gclens.image.trace.linux.Status;
import dev.gclens.image.trace.linux.SystemCall;
import dev.gclens.image.trace.linux.Watchpoints;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One traced process, from an exec or a fork until its next exec or its end. For use only in an observer's calls. */
public final class Tracee implements WatchedProcess {
    private static final int COPY_ATTEMPTS = 4;

    private final int id;
    private final Tasks tasks;
    private final SequencedSet<Task> threads = new LinkedHashSet<>();
    private final List<Registers> killed = new ArrayList<>();

    private @Nullable Observer observer;
    private final Detours detours;
    private List<Watchpoints.Watchpoint> watched = List.of();
    private List<Watched> watchedWords = List.of();
    private Optional<MissingLink> missingLink = Optional.empty();
    private boolean hasReadSuppliedLink;
    private boolean canWatch = true;
    private boolean usesEvents;
    private boolean followsCalls;
    private boolean hasRun;
    private int wordSize = 8;
    private int fatalSignal;
    private int currentThread;

    Tracee(int id, Tasks tasks) {
        this.id = id;
        this.tasks = tasks;
        this.detours = new Detours(this, tasks);
    }

    int id() {
        return id;
    }

    /** The kernel's short name for it; untrusted text. */
    public String name() {
        return Proc.decode(Proc.read(Proc.path(id, "comm"))).strip();
    }

    /** Stops all its threads and copies it. They go on when the observer's call returns. */
    public ProcessCopy copy() throws IOException {
        for (int attempt = 1; ; attempt++) {
            try {
                return copyOnce();
            } catch (IOException failure) {
                // A parked thread finishes its call meanwhile, and that may be to unmap memory.
                if (attempt == COPY_ATTEMPTS || threads.stream().allMatch(thread -> thread.call() == null)) {
                    throw failure;
                }
            }
        }
    }

    private ProcessCopy copyOnce() throws IOException {
        if (!tasks.stop(threads)) {
            throw new IOException("one of its threads would not stop");
        }
        hasRun = false;
        List<Registers> registers = new ArrayList<>();
        SignalInfo fatal = null;
        for (Task thread : threads) {
            Registers saved = thread.registers();
            SignalInfo signal = thread.lastCrashSignal();
            if (saved != null) {
                boolean isCulprit = signal != null && signal.number() == fatalSignal;
                fatal = isCulprit ? signal : fatal;
                registers.add(isCulprit ? 0 : registers.size(), saved);
                wordSize = saved.architecture().wordSize();
            }
        }
        if (registers.isEmpty()) {
            throw new IOException("it was killed");
        }
        registers.addAll(killed);
        List<Long> signalStacks = threads.stream()
                .map(Task::signalStack)
                .filter(stack -> stack != 0)
                .toList();
        return new ProcessCopy(new CorePlan(new StoppedProcess(id, registers, fatal, signalStacks), false));
    }

    /** Stops all its threads but the spared, and gives them. They go on when the observer's call returns. */
    public List<ThreadState> stop(Set<Integer> spared) throws IOException {
        List<Task> wanted = new ArrayList<>(threads);
        wanted.removeIf(thread -> spared.contains(thread.id()));
        if (!tasks.stop(wanted)) {
            throw new IOException("one of its threads would not stop");
        }
        List<ThreadState> states = new ArrayList<>();
        for (Task thread : wanted) {
            Registers registers = thread.registers();
            if (registers != null) {
                states.add(registers.state());
            }
        }
        return states;
    }

    @Override
    public Optional<CallStack.Copied> copyStack(int bytes) {
        return Optional.ofNullable(Registers.readGeneral(currentThread)).map(registers -> registers.copyStack(bytes));
    }

    /** Whether it may have run any of its code since the last copy. */
    public boolean hasRun() {
        return hasRun;
    }

    @Override
    public ProcessMemory memory() {
        return new ProcessMemory(liveThread());
    }

    /** Known after the first copy. */
    @Override
    public int wordSize() {
        return wordSize;
    }

    @Override
    public long word(long address) {
        return memory().word(address, wordSize);
    }

    /** The memory that its threads are about to unmap or move, as far as their calls are followed. */
    public List<Range> unmapping() {
        List<Range> ranges = new ArrayList<>();
        for (Task thread : threads) {
            SystemCall call = thread.call();
            if (call != null && !call.range().isEmpty()) {
                ranges.add(call.range());
            }
        }
        return ranges;
    }

    /** Reports writes to the counters and uses of the words, four in all. A thread takes this up at its next stop. */
    public void watch(List<Long> counters, List<Watched> words) {
        List<Watchpoints.Watchpoint> wanted = new ArrayList<>();
        counters.forEach(counter -> wanted.add(new Watchpoints.Watchpoint(counter, false)));
        words.forEach(word -> wanted.add(new Watchpoints.Watchpoint(word.address(), true)));
        watch(wanted);
        watchedWords = List.copyOf(words);
    }

    @Override
    public void watch(List<Watchpoints.Watchpoint> wanted) {
        watched = canWatch ? wanted : List.of();
    }

    @Override
    public void spreadWatchpoints() {
        for (Task thread : threads) {
            if (usesEvents) {
                usesEvents = thread.watchByEvents(watched);
            } else {
                thread.interruptToWatch(watched);
            }
        }
    }

    /** Watches by performance events as long as the kernel grants them, so that no thread need be interrupted. */
    public void preferEvents() {
        usesEvents = true;
    }

    /** Holds for as long as its calls are followed. */
    public void supply(MissingLink link) {
        missingLink = Optional.of(link);
    }

    public boolean hasReadSuppliedLink() {
        return hasReadSuppliedLink;
    }

    void answerLink(int thread, SystemCall returning) {
        hasReadSuppliedLink |= missingLink
                .filter(link -> link.isReadBy(returning, memory()))
                .flatMap(link -> Optional.ofNullable(Registers.readGeneral(thread))
                        .map(general -> link.answer(returning, general)))
                .orElse(false);
    }

    public Detours detours() {
        return detours;
    }

    /** The variables that it was started with, each as {@code NAME=value}; untrusted text. */
    public List<String> environment() {
        return List.of(Proc.read(Proc.path(liveThread(), "environ")).split("\0", -1));
    }

    public void forgoWatchpoints() {
        canWatch = false;
        watched = List.of();
    }

    /** A trap in a thread that blocks SIGTRAP would take away the program's handler, as would any if it is ignored. */
    public void forgoWatchpointsIfTrapsAreHandled() {
        String status = Proc.path(liveThread(), "status");
        if (canWatch
                && !usesEvents
                && ((Proc.signals(status, "SigCgt") | Proc.signals(status, "SigIgn")) & Signals.bit(Signals.TRAP))
                        != 0) {
            forgoWatchpoints();
        }
    }

    /** False once watchpoints have been forgone, or the machine has refused one. */
    public boolean canWatch() {
        return canWatch;
    }

    /** Reports system calls, at the cost of two stops for each. Each thread takes this up when it next stops. */
    public void followCalls(boolean follow) {
        followsCalls = follow;
    }

    void hearOf(Task thread) {
        currentThread = thread.id();
    }

    void observeWith(Observer newObserver) {
        observer = newObserver;
    }

    @Nullable
    Observer observer() {
        return observer;
    }

    void tell(Consumer<Observer> news) {
        if (observer != null) {
            news.accept(observer);
        }
    }

    List<Watchpoints.Watchpoint> watchedCounters() {
        return watched.stream().filter(each -> !each.includesReads()).toList();
    }

    Optional<Watched> watchedAt(long address) {
        return watchedWords.stream().filter(word -> word.address() == address).findFirst();
    }

    boolean isObserved() {
        return observer != null;
    }

    void stopObserving() {
        if (observer != null) {
            observer.close();
        }
        observer = null;
    }

    void keepRegistersOfKilled(Registers thread) {
        killed.add(thread);
    }

    boolean isLosingThreads() {
        return !killed.isEmpty();
    }

    void dyingOf(int signal) {
        fatalSignal = signal;
    }

    Tracee fork(int childId) {
        Tracee child = new Tracee(childId, tasks);
        child.wordSize = wordSize;
        child.canWatch = canWatch;
        child.hasReadSuppliedLink = hasReadSuppliedLink;
        child.detours.inherit(detours);
        return child;
    }

    Task addThread(int threadId) {
        Task thread = new Task(threadId, this);
        threads.add(thread);
        tasks.add(thread);
        return thread;
    }

    void removeThread(Task thread) {
        thread.endEvents();
        threads.remove(thread);
        tasks.remove(thread);
    }

    SequencedSet<Task> threads() {
        return threads;
    }

    int liveThread() {
        return threads.isEmpty() ? id : threads.getFirst().id();
    }

    void resume(Task thread, Status stop, int signal, boolean mustFollowCalls) {
        hasRun |= thread.call() == null && stop.kind() != Status.Kind.SUSPENDED;
        usesEvents = usesEvents && thread.watchByEvents(watched);
        if (!usesEvents && !thread.watch(watched)) {
            forgoWatchpoints();
        }
        thread.resume(stop, signal, followsCalls || mustFollowCalls);
    }
}
