package dev.gclens.image.trace.linux;

import dev.gclens.image.Signals;
import org.jspecify.annotations.Nullable;

/** What {@code waitpid} said of one thread. */
public record Status(int thread, int bits) {
    private static final int NO_HANG = 1;
    private static final int EXITED = 4;
    private static final int TRAPPED = 4;
    private static final int LEAVE = 0x1000000;
    private static final int ALL = 0x40000000;
    private static final int THIS_THREAD_ONLY = 0x20000000;

    /** What became of the thread. */
    public enum Kind {
        DEAD,
        /** A signal is about to be delivered. */
        SIGNAL,
        /** At the entry or the exit of a system call. */
        SYSTEM_CALL,
        /** It made a thread or a process. */
        CLONE,
        /** It made a process that borrows its memory, and will sleep until that one execs or ends. */
        VFORK,
        EXEC,
        /** About to end, with its memory and registers still there. */
        EXIT,
        /** Stopped by job control. */
        SUSPENDED,
        /** Interrupted by the tracer, newly made, or continued by job control. */
        PAUSED
    }

    /** The next news of any thread that the calling thread traces, or null if interrupted or there is none. */
    public static @Nullable Status awaitAny() {
        return waitFor(-1, THIS_THREAD_ONLY);
    }

    /** Like {@link #awaitAny}, but the kernel keeps a stopped thread's signal, and delivers it if the tracer dies. */
    public static @Nullable Status awaitAnyInPlace() {
        int[] info = new int[32];
        if (Libc.waitid(0, 0, info, ALL | THIS_THREAD_ONLY | EXITED | LEAVE) != 0) {
            return null;
        }
        return info[2] == TRAPPED ? new Status(info[4], info[6] << 8 | 0x7f) : await(info[4]);
    }

    /** Null if interrupted, or if there is no such child. */
    public static @Nullable Status await(int thread) {
        return waitFor(thread, 0);
    }

    public static @Nullable Status poll(int thread) {
        return waitFor(thread, NO_HANG);
    }

    private static @Nullable Status waitFor(int wanted, int options) {
        int[] bits = new int[1];
        int thread = Libc.waitpid(wanted, bits, ALL | options);
        return thread > 0 ? new Status(thread, bits[0]) : null;
    }

    public Kind kind() {
        if ((bits & 0xff) != 0x7f) {
            return Kind.DEAD;
        }
        return switch (bits >>> 16) {
            case 0 -> stopSignal() == (Signals.TRAP | 0x80) ? Kind.SYSTEM_CALL : Kind.SIGNAL;
            case 1, 3 -> Kind.CLONE;
            case 2 -> Kind.VFORK;
            case 4 -> Kind.EXEC;
            case 6 -> Kind.EXIT;
            default -> stopSignal() == Signals.TRAP ? Kind.PAUSED : Kind.SUSPENDED;
        };
    }

    /** The signal that must be passed on when the thread resumes, or 0. */
    public int pendingSignal() {
        return kind() == Kind.SIGNAL ? stopSignal() : 0;
    }

    /** Of a dead thread: the signal that killed it, or 0. */
    public int fatalSignal() {
        return bits & 0x7f;
    }

    /** Of a dead thread that no signal killed. */
    public int exitCode() {
        return stopSignal();
    }

    private int stopSignal() {
        return bits >> 8 & 0xff;
    }
}
