package dev.gclens.image.trace;

import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.Libc;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Passes the signals that are sent to gclens on to the program, so that the program decides what they do. One that was
 * sent to both, as Ctrl-C is, still reaches the program only once.
 */
final class SignalRelay implements AutoCloseable {
    /** SIGHUP, SIGINT, SIGUSR1, SIGALRM, SIGTERM and SIGTSTP. */
    private static final int[] RELAYED = {1, 2, 10, 14, 15, Signals.TSTP};

    /** How far apart two arrivals may be and still count as one sending. */
    private static final long TOGETHER_NANOS = 100_000_000;

    private final int program;
    private final Map<Integer, Long> received = new ConcurrentHashMap<>();
    private final Map<Integer, Long> seenByProgram = new HashMap<>();
    private final Map<Integer, Object> formerHandlers = new HashMap<>();
    private final long formerQuitHandler;
    private volatile boolean askedToSuspend;
    private boolean programIsSuspended;

    SignalRelay(int program) {
        this.program = program;
        // The JVM lets no Java code handle SIGQUIT, and would print its threads among the program's output.
        formerQuitHandler = Libc.signal(Signals.QUIT, Libc.SIG_IGN);
        for (int signal : RELAYED) {
            formerHandlers.put(signal, handle(signal, handlerFor(signal)));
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
        received.forEach((signal, when) -> {
            if (System.nanoTime() - when > TOGETHER_NANOS && received.remove(signal, when)) {
                Long seen = seenByProgram.get(signal);
                if (seen == null || when - seen > TOGETHER_NANOS) {
                    Libc.kill(program, signal);
                }
            }
        });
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
        formerHandlers.forEach(SignalRelay::handle);
        Libc.signal(Signals.QUIT, formerQuitHandler);
    }

    private Object handlerFor(int signal) {
        Class<?>[] interfaces = {unsupported("SignalHandler")};
        return Proxy.newProxyInstance(SignalRelay.class.getClassLoader(), interfaces, (_, _, _) -> {
            if (signal == Signals.TSTP) {
                askedToSuspend = true;
            }
            return received.putIfAbsent(signal, System.nanoTime());
        });
    }

    /** Gives the former handler. */
    private static Object handle(int signal, Object handler) {
        try {
            Class<?> type = unsupported("Signal");
            Method handle = type.getMethod("handle", type, unsupported("SignalHandler"));
            String name = Signals.name(signal).substring("SIG".length());
            return handle.invoke(null, type.getConstructor(String.class).newInstance(name), handler);
        } catch (ReflectiveOperationException failure) {
            throw new LinkageError("this JVM cannot handle " + Signals.name(signal), failure);
        }
    }

    /** Java's only way to handle a signal. Naming it in code draws a warning that cannot be suppressed. */
    private static Class<?> unsupported(String name) {
        try {
            return Class.forName("sun.misc." + name);
        } catch (ClassNotFoundException failure) {
            throw new LinkageError("this JVM lacks the module jdk.unsupported", failure);
        }
    }
}
