package dev.gclens.image;

/** Linux's signal numbers, which are the same on x86 and aarch64. */
public final class Signals {
    public static final int QUIT = 3;
    public static final int TRAP = 5;
    public static final int KILL = 9;
    public static final int PIPE = 13;
    public static final int CONT = 18;
    public static final int STOP = 19;
    public static final int TSTP = 20;
    public static final int URG = 23;
    public static final int WINCH = 28;
    public static final int XFSZ = 25;

    private static final int ILL = 4;
    private static final int ABRT = 6;
    private static final int BUS = 7;
    private static final int FPE = 8;
    private static final int SEGV = 11;
    private static final int XCPU = 24;
    private static final int SYS = 31;

    private static final String[] NAMES =
            ("HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT"
                            + " CHLD CONT STOP TSTP TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS")
                    .split(" ", -1);

    private Signals() {}

    /** As in {@code SIGSEGV}. */
    public static String name(int signal) {
        return signal <= NAMES.length ? "SIG" + NAMES[signal - 1] : "signal " + signal;
    }

    /** Its place in a set of signals. */
    public static long bit(int signal) {
        return 1L << (signal - 1);
    }

    /** Whether it ends a process with a core, unless it is handled. */
    public static boolean dumpsCore(int signal) {
        return isCrash(signal) || signal == QUIT || signal == XCPU || signal == XFSZ || signal == SYS;
    }

    /** Whether a program brings it on itself, by a fault or by {@code abort}. */
    public static boolean isCrash(int signal) {
        return isFault(signal) || signal == TRAP || signal == ABRT;
    }

    /** Whether the processor raises it, for some address. */
    public static boolean isFault(int signal) {
        return signal == ILL || signal == BUS || signal == FPE || signal == SEGV;
    }
}
