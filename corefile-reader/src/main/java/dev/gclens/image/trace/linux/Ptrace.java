package dev.gclens.image.trace.linux;

import dev.gclens.image.Architecture;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Requests to a traced thread. Any thread can be killed at any time, even while it is stopped, so a failed request is
 * no error: the news of the death follows.
 */
public final class Ptrace {
    static final int TELL_CALLS = 0x1;
    public static final int FOLLOW_EXEC = 0x10;
    public static final int FOLLOW_THREADS = 0x8;
    public static final int KILL_WITH_TRACER = 0x100000;

    /** System calls told from traps; forks, vforks, clones, execs and exits reported. */
    public static final int FOLLOW_ALL = TELL_CALLS | 0x2 | 0x4 | 0x8 | FOLLOW_EXEC | 0x40;

    public static final boolean IS_X86 = "amd64".equals(System.getProperty("os.arch"));

    private static final int PEEKUSER = 3;
    private static final int POKEUSER = 6;
    private static final int CONT = 7;
    private static final int SINGLESTEP = 9;
    private static final int DETACH = 17;
    private static final int SYSCALL = 24;
    private static final int SETOPTIONS = 0x4200;
    private static final int GETEVENTMSG = 0x4201;
    private static final int GETSIGINFO = 0x4202;
    private static final int GETREGSET = 0x4204;
    private static final int SETREGSET = 0x4205;
    private static final int SEIZE = 0x4206;
    private static final int INTERRUPT = 0x4207;
    private static final int LISTEN = 0x4208;
    private static final int GETSIGMASK = 0x420a;
    private static final int SETSIGMASK = 0x420b;
    private static final int GET_SYSCALL_INFO = 0x420e;

    private static final int AT_ENTRY = 1;
    private static final int AT_EXIT = 2;

    private Ptrace() {}

    /** If it fails, {@link Libc#errno} says why. */
    public static boolean seize(int thread, int options) {
        return Libc.ptrace(SEIZE, thread, 0, options) == 0;
    }

    public static void setOptions(int thread, int options) {
        Libc.ptrace(SETOPTIONS, thread, 0, options);
    }

    public static void interrupt(int thread) {
        Libc.ptrace(INTERRUPT, thread, 0, 0);
    }

    public static void resume(int thread, int signal, boolean stopAtSystemCall) {
        Libc.ptrace(stopAtSystemCall ? SYSCALL : CONT, thread, 0, signal);
    }

    /** Runs one instruction. */
    public static void step(int thread) {
        Libc.ptrace(SINGLESTEP, thread, 0, 0);
    }

    public static long blockedSignals(int thread) {
        long[] signals = new long[1];
        Libc.ptrace(GETSIGMASK, thread, Long.BYTES, signals);
        return signals[0];
    }

    public static void blockSignals(int thread, long signals) {
        Libc.ptrace(SETSIGMASK, thread, Long.BYTES, new long[] {signals});
    }

    /** Leaves a suspended thread suspended, until job control continues it. */
    public static void listen(int thread) {
        Libc.ptrace(LISTEN, thread, 0, 0);
    }

    public static void detach(int thread, int signal) {
        Libc.ptrace(DETACH, thread, 0, signal);
    }

    /** The new thread's id after a clone, or the coming status before an exit. */
    public static int eventMessage(int thread) {
        long[] message = new long[1];
        Libc.ptrace(GETEVENTMSG, thread, 0, message);
        return (int) message[0];
    }

    public static SignalInfo signalInfo(int thread) {
        long[] info = new long[16];
        Libc.ptrace(GETSIGINFO, thread, 0, info);
        return new SignalInfo((int) info[0], (int) info[1], info[2], (int) info[3]);
    }

    /** The call that the thread is about to make, or null if it is returning from one. */
    public static @Nullable SystemCall enteredCall(int thread) {
        long[] info = new long[11];
        if (Libc.ptrace(GET_SYSCALL_INFO, thread, info.length * 8L, info) < 0 || (byte) info[0] != AT_ENTRY) {
            return null;
        }
        return SystemCall.of(architecture(info), info[3], Arrays.copyOfRange(info, 4, 10), info[2]);
    }

    /** What the call from which the thread is returning gives, or 0 if it has failed. */
    public static long resultOfCall(int thread) {
        long[] info = new long[11];
        Libc.ptrace(GET_SYSCALL_INFO, thread, info.length * 8L, info);
        return (byte) info[0] == AT_EXIT && (byte) info[4] == 0 ? info[3] : 0;
    }

    /** Gives the length that was read, or -1. */
    static long readRegisterSet(int thread, int type, long buffer, long capacity) {
        long[] vector = {buffer, capacity};
        return Libc.ptrace(GETREGSET, thread, type, vector) == 0 ? vector[1] : -1;
    }

    static void writeRegisterSet(int thread, int type, long buffer, long length) {
        Libc.ptrace(SETREGSET, thread, type, new long[] {buffer, length});
    }

    static long peek(int thread, int offset) {
        return Libc.ptrace(PEEKUSER, thread, offset, 0);
    }

    static boolean poke(int thread, int offset, long value) {
        return Libc.ptrace(POKEUSER, thread, offset, value) == 0;
    }

    private static Architecture architecture(long[] callInfo) {
        boolean is64Bit = callInfo[0] < 0;
        return !IS_X86 ? Architecture.AARCH64 : is64Bit ? Architecture.X86_64 : Architecture.I386;
    }
}
