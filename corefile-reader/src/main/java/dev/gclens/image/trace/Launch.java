package dev.gclens.image.trace;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gclens.image.Signals;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.files.PrivateFiles;
import dev.gclens.image.trace.linux.Libc;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Refusal;
import dev.gclens.image.trace.linux.Status;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;

/**
 * Starts a program so that it is traced from its first instruction.
 *
 * <p>A JVM cannot fork, and a child of {@code posix_spawn} may have run its exec before it can be seized. So the child
 * is made to open a named pipe first, which holds it until we open the other end. Unlike a shell that stops itself,
 * this leaves the arguments and the environment exactly as they are.
 */
final class Launch {
    private static final short SET_DEFAULTS_AND_MASK = 0x4 | 0x8;
    private static final int RLIMIT_NOFILE = 7;
    private static final int OPAQUE_SIZE = 1024;
    private static final int SIGNAL_SET_WORDS = 16;

    private final Invocation invocation;
    private final Path gate;
    private final Arena arena = Arena.global();
    private final CompletableFuture<Path> spawningThread = new CompletableFuture<>();

    private Launch(Invocation invocation, Path gate) {
        this.invocation = invocation;
        this.gate = gate;
    }

    /** Gives the stop at which the program's exec has just succeeded. */
    static Status start(Invocation invocation) {
        try {
            Path folder = PrivateFiles.temporaryFolder();
            Path gate = folder.resolve("gate");
            try {
                return new Launch(invocation, gate).start();
            } finally {
                Files.deleteIfExists(gate);
                Files.delete(folder);
            }
        } catch (IOException failure) {
            throw new SnapshotException(
                    "the program cannot be started (" + failure.getMessage()
                            + "): gclens needs /proc, and a temporary folder that it can write to",
                    failure);
        }
    }

    private Status start() throws IOException {
        long gateName = arena.allocateFrom(gate.toString()).address();
        if (Libc.mkfifo(gateName, 0600) != 0) {
            throw new IOException(Libc.strerror(Libc.errno()));
        }
        // posix_spawn returns only after the exec, so it needs a thread of its own.
        CompletableFuture<Integer> error = CompletableFuture.supplyAsync(
                () -> spawn(gateName), task -> Thread.ofPlatform().daemon().start(task));
        int child = awaitChild(error);
        if (child != 0 && !Ptrace.seize(child, Ptrace.FOLLOW_EXEC | Ptrace.KILL_WITH_TRACER)) {
            String reason = Refusal.of(child, true).explanation();
            Libc.kill(child, Signals.KILL);
            Status.await(child);
            throw new SnapshotException(invocation.program() + " cannot be traced, because " + reason);
        }
        if (child != 0 && !invocation.cameThroughLauncher()) {
            restoreCallersSettings(child);
        }
        try (RandomAccessFile _ = new RandomAccessFile(gate.toFile(), "rw")) {
            Status status = child == 0 ? null : Status.await(child);
            while (status != null && status.kind() != Status.Kind.EXEC && status.kind() != Status.Kind.DEAD) {
                Ptrace.resume(child, status.pendingSignal(), false);
                status = Status.await(child);
            }
            if (error.join() != 0 || status == null) {
                throw notStarted(error.join());
            }
            Ptrace.setOptions(child, Ptrace.FOLLOW_ALL | Ptrace.KILL_WITH_TRACER);
            return status;
        }
    }

    /** Without the launcher's options the JVM has raised these two for itself, and only its parent still has them. */
    private static void restoreCallersSettings(int child) throws IOException {
        int caller = Integer.parseInt(Proc.field("/proc/self/status", "PPid"));
        long[] callers = new long[2];
        long[] limits = new long[2];
        if (caller == 0
                || Libc.prlimit(caller, RLIMIT_NOFILE, null, callers) != 0
                || Libc.prlimit(child, RLIMIT_NOFILE, null, limits) != 0) {
            return;
        }
        Libc.prlimit(child, RLIMIT_NOFILE, new long[] {Math.min(callers[0], limits[1]), limits[1]}, null);
        String filter = Proc.read(Proc.path(caller, "coredump_filter"));
        if (!filter.isEmpty()) {
            Files.writeString(Path.of(Proc.path(child, "coredump_filter")), "0x" + filter);
        }
    }

    /** Gives 0 if no child could be made. */
    private int awaitChild(CompletableFuture<Integer> error) throws IOException {
        while (!error.isDone()) {
            Path thread = spawningThread.getNow(null);
            String child = thread == null ? "" : Files.readString(thread.resolve("children"));
            if (!child.isBlank()) {
                return Integer.parseInt(child.strip());
            }
            LockSupport.parkNanos(100_000);
        }
        return 0;
    }

    /** Gives the error's number, or 0. */
    private int spawn(long gateName) {
        try {
            spawningThread.complete(Path.of("/proc/thread-self").toRealPath());
        } catch (IOException noProc) {
            return Libc.ENOENT;
        }
        long actions = arena.allocate(OPAQUE_SIZE, 16).address();
        Libc.posix_spawn_file_actions_init(actions);
        int unused = 3;
        for (int descriptor : Proc.numbersIn("/proc/self/fd")) {
            if (!invocation.inherits(descriptor)) {
                Libc.posix_spawn_file_actions_addclose(actions, descriptor);
            }
        }
        while (invocation.inherits(unused)) {
            unused++;
        }
        Libc.posix_spawn_file_actions_addopen(actions, unused, gateName, 0, 0);
        Libc.posix_spawn_file_actions_addclose(actions, unused);
        long[] arguments = pointers(invocation.arguments());
        long[] environment = pointers(invocation.environment());
        int error = Libc.posix_spawnp(new int[1], arguments[0], actions, attributes(), arguments, environment);
        Libc.posix_spawn_file_actions_destroy(actions);
        return error;
    }

    private long attributes() {
        // The JVM handles these even if it inherits them as ignored, and only an ignored signal is handed down.
        for (int signal : new int[] {Signals.QUIT, Signals.PIPE, Signals.XFSZ}) {
            if ((invocation.ignoredSignals() & Signals.bit(signal)) != 0) {
                Libc.signal(signal, Libc.SIG_IGN);
            }
        }
        long[] defaults = new long[SIGNAL_SET_WORDS];
        defaults[0] = ~invocation.ignoredSignals();
        long attributes = arena.allocate(OPAQUE_SIZE, 16).address();
        Libc.posix_spawnattr_init(attributes);
        Libc.posix_spawnattr_setflags(attributes, SET_DEFAULTS_AND_MASK);
        Libc.posix_spawnattr_setsigdefault(attributes, defaults);
        Libc.posix_spawnattr_setsigmask(
                attributes, Arrays.copyOf(new long[] {invocation.blockedSignals()}, SIGNAL_SET_WORDS));
        return attributes;
    }

    private long[] pointers(List<byte[]> strings) {
        long[] pointers = new long[strings.size() + 1];
        for (int i = 0; i < strings.size(); i++) {
            byte[] string = strings.get(i);
            MemorySegment terminated = arena.allocate(string.length + 1);
            MemorySegment.copy(string, 0, terminated, JAVA_BYTE, 0, string.length);
            pointers[i] = terminated.address();
        }
        return pointers;
    }

    private SnapshotException notStarted(int errno) {
        String program = invocation.program();
        String remedy = errno == Libc.ENOENT && !program.contains("/") && Files.exists(Path.of(program))
                ? "write ./" + program + " for a program in this folder"
                : "give the path of an executable, or of a script that begins with #!";
        return new SnapshotException(program + " cannot be started (" + Libc.strerror(errno) + "): " + remedy);
    }
}
