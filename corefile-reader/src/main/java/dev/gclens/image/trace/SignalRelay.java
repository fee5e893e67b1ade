package dev.gclens.image.trace;

import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.Libc;
import java.util.HashMap;
import java.util.Map;

/**
 * Passes the signals that are sent to gclens on to the program, so that the program decides what they do. One that was
 * sent to both, as Ctrl-C is, still reaches the program only once.
 */
final class SignalRelay implements AutoCloseable {
    /** SIGHUP, SIGINT, SIGQUIT, SIGUSR1, SIGUSR2, SIGALRM, SIGTERM and SIGTSTP. */
    private static final int[] RELAYED = {1, 2, Signals.QUIT, 10, 12, 14, 15, Signals.TSTP};
    /** How far apart two arrivals may be and still count as one sending. */
    private static final long TOGETHER_NANOS = 100_000_000;
    /** More than {@code struct sigaction} takes. */
    private static final int ACTION_WORDS = 32;

    /** No Java code may handle SIGQUIT. This handler leaves a trace all the same: the signal is then ignored. */
    private final long handler = Libc.addressOf("sigignore");

    private final int program;
    private final Map<Integer, Long> received = new HashMap<>();
    private final Map<Integer, Long> seenByProgram = new HashMap<>();
    private final Map<Integer, long[]> formerActions = new HashMap<>();
    private long lastLook = System.nanoTime();
    private boolean askedToSuspend;
    private boolean programIsSuspended;

    SignalRelay(int program) {
        this.program = program;
        for (int signal : RELAYED) {
            long[] action = new long[ACTION_WORDS];
            Libc.sigaction(signal, null, action);
            formerActions.put(signal, action);
            Libc.signal(signal, handler);
        }
    }

    void programReceived(int signal) {
        seenByProgram.put(signal, System.nanoTime());
    }

    void programSuspended(boolean suspended) {
        programIsSuspended = suspended;
    }

    /** To be called only when no news of the program is waiting. */
    void tick() {
        for (int signal : RELAYED) {
            if (Libc.signal(signal, handler) == Libc.SIG_IGN) {
                askedToSuspend |= signal == Signals.TSTP;
                received.putIfAbsent(signal, lastLook);
            }
            Long since = received.get(signal);
            if (since != null && lastLook - since > TOGETHER_NANOS) {
                received.remove(signal);
                Long seen = seenByProgram.get(signal);
                if (seen == null || since - seen > TOGETHER_NANOS) {
                    Libc.kill(program, signal);
                }
            }
        }
        lastLook = System.nanoTime();
        // After Ctrl-Z the shell waits for gclens to stop, which it must not do before the program has tidied up.
        if (askedToSuspend && programIsSuspended) {
            askedToSuspend = false;
            received.remove(Signals.TSTP);
            Libc.kill((int) ProcessHandle.current().pid(), Signals.STOP);
            Libc.kill(program, Signals.CONT);
        }
    }

    @Override
    public void close() {
        formerActions.forEach((signal, action) -> Libc.sigaction(signal, action, null));
    }
}
