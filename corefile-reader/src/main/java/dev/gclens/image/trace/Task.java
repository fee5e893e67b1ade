package dev.gclens.image.trace;

import dev.gclens.image.Range;
import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.EventWatchpoints;
import dev.gclens.image.trace.linux.Interruption;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.SignalInfo;
import dev.gclens.image.trace.linux.Status;
import dev.gclens.image.trace.linux.SystemCall;
import dev.gclens.image.trace.linux.Watchpoints;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** One traced thread. */
final class Task {
    private enum State {
        RUNNING,
        STOPPED,
        /**
         * Inside the kernel, and bound to stop before it runs the program's code again. Its registers were saved on the
         * way in, so a copy of the process need not disturb it.
         */
        PARKED,
        DEAD
    }

    private final int id;
    private final Tracee process;
    private final Watchpoints watchpoints;
    private final EventWatchpoints events;
    private State state = State.RUNNING;
    private @Nullable Registers registers;
    private @Nullable SystemCall call;
    private @Nullable SignalInfo lastCrashSignal;
    private Interruption interruption = Interruption.NONE;
    private boolean wasInterrupted;
    private int watchedWrites;
    private boolean isOurs;
    private boolean expectsStop;
    private boolean blocksTraps;
    private long signalStack;
    private Range mapped = Range.EMPTY;

    Task(int id, Tracee process) {
        this.id = id;
        this.process = process;
        this.watchpoints = new Watchpoints(id);
        this.events = new EventWatchpoints(id, Signals.STOP);
    }

    int id() {
        return id;
    }

    Tracee process() {
        return process;
    }

    /** Takes note of news that may be acted on only later. */
    void reported(Status status) {
        Status.Kind kind = status.kind();
        state = kind == Status.Kind.DEAD ? State.DEAD : State.STOPPED;
        registers = null;
        if (kind == Status.Kind.SYSTEM_CALL && call != null && call.kind() == SystemCall.Kind.READ_LINK) {
            process.answerLink(id, call);
        }
        long length = kind == Status.Kind.SYSTEM_CALL && call != null ? call.mappedLength() : 0;
        long start = length == 0 ? 0 : Ptrace.resultOfCall(id);
        mapped = start == 0 ? Range.EMPTY : Range.ofLength(start, length);
        call = kind == Status.Kind.SYSTEM_CALL ? Ptrace.enteredCall(id) : null;
        if (call != null && call.kind() == SystemCall.Kind.SET_SIGNAL_STACK && call.firstArgument() != 0) {
            signalStack = process.word(call.firstArgument());
        }
        if (kind == Status.Kind.SIGNAL && Signals.isCrash(status.pendingSignal())) {
            lastCrashSignal = Ptrace.signalInfo(id);
        }
    }

    /** The call that it is about to make, or is parked in. */
    @Nullable
    SystemCall call() {
        return call;
    }

    /** What the call from which it is returning has mapped, if anything. */
    Range mapped() {
        return mapped;
    }

    @Nullable
    SignalInfo lastCrashSignal() {
        return lastCrashSignal;
    }

    /** Null while it runs. */
    @Nullable
    Registers registers() {
        if (state == State.STOPPED && registers == null) {
            registers = Registers.read(id);
        }
        return registers;
    }

    boolean isDead() {
        return state == State.DEAD;
    }

    void interruptIfRunning() {
        if (state == State.RUNNING) {
            wasInterrupted = true;
            interruption = Interruption.of(id);
        }
    }

    void interruptUnlessStopped() {
        if (state != State.STOPPED) {
            interruption = Interruption.of(id);
        }
    }

    /** The watchpoints that raised the SIGTRAP at which it has stopped. */
    List<Watchpoints.Watchpoint> takeWatchpointTrap() {
        List<Watchpoints.Watchpoint> fired = watchpoints.takeTrap();
        if (!fired.isEmpty()) {
            restoreMask();
        }
        return fired;
    }

    /** Whether it has stopped only because it has made a step. */
    boolean takeStep() {
        registers = null;
        return watchpoints.isAfterStep();
    }

    /** The kernel unblocks SIGTRAP in order to raise it. */
    void restoreMask() {
        if (blocksTraps) {
            Ptrace.blockSignals(id, Ptrace.blockedSignals(id) | Signals.bit(Signals.TRAP));
        }
    }

    /** Its latest news is being acted on. */
    void takenUp() {
        isOurs = true;
    }

    /** It has moved on from the stop that is being acted on, so it must be resumed only from its next. */
    void leftToItself() {
        isOurs = false;
        state = State.RUNNING;
        registers = null;
    }

    boolean isOurs() {
        return isOurs;
    }

    void expectStop() {
        expectsStop = true;
    }

    boolean takeExpectedStop() {
        boolean wasExpected = expectsStop;
        expectsStop = false;
        return wasExpected;
    }

    /** The memory given to {@code sigaltstack}, if that call was followed; otherwise 0. */
    long signalStack() {
        return signalStack;
    }

    /** Gives the number of its writes to watched counters, this one included. */
    int countWrite() {
        watchedWrites += watchedWrites < Integer.MAX_VALUE ? 1 : 0;
        return watchedWrites;
    }

    /** False if the machine has no debug registers to give. */
    boolean watch(List<Watchpoints.Watchpoint> wanted) {
        // Both sorts draw on the same four registers.
        events.close();
        return watchpoints.set(wanted);
    }

    /** False if the kernel refuses. */
    boolean watchByEvents(List<Watchpoints.Watchpoint> wanted) {
        return events.set(wanted);
    }

    /** One that sleeps is left alone, since that could cut its call short. */
    void interruptToWatch(List<Watchpoints.Watchpoint> wanted) {
        if (state == State.RUNNING
                && !watchpoints.include(wanted)
                && Proc.field(Proc.path(id, "status"), "State").equals("R")) {
            interruption = Interruption.of(id);
        }
    }

    OptionalLong touchedByEvent(int signal) {
        return events.touched(signal);
    }

    void endEvents() {
        events.close();
    }

    void resume(Status stop, int signal, boolean followCalls) {
        Status.Kind kind = stop.kind();
        if (call == null && kind != Status.Kind.SUSPENDED) {
            interruption.undo(stop);
        }
        interruption = Interruption.NONE;
        boolean parks =
                process.isObserved() && (call != null || kind == Status.Kind.VFORK || kind == Status.Kind.SUSPENDED);
        registers = parks ? registers() : null;
        state = registers == null ? State.RUNNING : State.PARKED;
        // An interrupted call starts again with its whole timeout. Parking it then keeps that from happening twice.
        wasInterrupted &= call == null;
        // The mask is known only for as long as the calls that change it are seen.
        blocksTraps = followCalls
                && call == null
                && watchpoints.areArmed()
                && (Ptrace.blockedSignals(id) & Signals.bit(Signals.TRAP)) != 0;
        if (kind == Status.Kind.SUSPENDED) {
            Ptrace.listen(id);
        } else {
            Ptrace.resume(id, signal, followCalls || parks || wasInterrupted);
        }
    }

    /** Lets go of it, unless a signal of ours is on its way: then it will stop once more. */
    boolean detach(Status stop, int signal) {
        process.detours().silence(new ProcessMemory(id));
        expectsStop |= events.closeWithSignalPending();
        boolean isInStub = process.detours().holds(this);
        if (watchpoints.hasFired() || expectsStop || isInStub) {
            state = State.RUNNING;
            registers = null;
            Ptrace.resume(id, signal, false);
            if (isInStub) {
                Ptrace.interrupt(id);
            }
            return false;
        }
        watchpoints.set(List.of());
        if (call == null) {
            interruption.undo(stop);
        }
        Ptrace.detach(id, signal);
        return true;
    }
}
