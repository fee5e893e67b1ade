package dev.gclens.image.trace.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gclens.image.Architecture;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A blocking write, or a receive with MSG_WAITALL, that had moved part of its data when its thread was stopped. The
 * kernel then returns a short count, which a program without signal handlers never expects. So the thread is made to
 * move the rest, in further calls, before it goes on. For x86-64.
 */
public final class CutTransfer {
    // Offsets among the registers.
    private static final int R10 = 7 * 8;
    private static final int R9 = 8 * 8;
    private static final int R8 = 9 * 8;
    private static final int RDX = 12 * 8;
    private static final int RSI = 13 * 8;
    private static final int RDI = 14 * 8;
    private static final int RIP = 16 * 8;
    private static final int RSP = 19 * 8;
    private static final List<Integer> CHANGED = List.of(R10, R9, R8, RDX, RSI, RIP, Ptrace.ORIG_RAX);

    private static final int WRITE = 1;
    private static final int WRITEV = 20;
    private static final int SENDTO = 44;
    private static final int RECVFROM = 45;
    private static final int SENDMSG = 46;
    private static final int RECVMSG = 47;
    private static final int MSG_PEEK = 0x2;
    private static final int MSG_WAITALL = 0x100;
    private static final int CALL_INSTRUCTION_BYTES = 2;

    private final int thread;
    private final MemorySegment saved;
    private final int call;
    private final long flags;
    private final Deque<Range> rest = new ArrayDeque<>();
    private long moved;

    private CutTransfer(Registers registers, int call, long flags, List<Range> buffers) {
        this.thread = registers.thread();
        this.saved = registers.general();
        this.call = call;
        this.flags = flags;
        this.moved = saved(Ptrace.RAX);
        long done = moved;
        for (Range buffer : buffers) {
            if (done < buffer.length()) {
                rest.add(new Range(buffer.start() + Math.max(0, done), buffer.end()));
            }
            done -= buffer.length();
        }
        rest.removeIf(Range::isEmpty);
    }

    /** Of a thread that has just been interrupted. */
    public static Optional<CutTransfer> of(Registers registers) {
        MemorySegment general = registers.general();
        if (registers.architecture() != Architecture.X86_64 || Memory.word(general, Ptrace.RAX, 8) <= 0) {
            return Optional.empty();
        }
        int thread = registers.thread();
        long second = Memory.word(general, RSI, 8);
        long third = Memory.word(general, RDX, 8);
        long fourth = Memory.word(general, R10, 8);
        int call = (int) Memory.word(general, Ptrace.ORIG_RAX, 8);
        CutTransfer transfer =
                switch (call) {
                    case WRITE, SENDTO, RECVFROM ->
                        new CutTransfer(registers, call, fourth, List.of(Range.ofLength(second, third)));
                    case WRITEV -> new CutTransfer(registers, WRITE, 0, vector(thread, second, third));
                    case SENDMSG -> new CutTransfer(registers, SENDTO, third, vectorOfMessage(thread, second));
                    case RECVMSG -> new CutTransfer(registers, RECVFROM, third, vectorOfMessage(thread, second));
                    default -> null;
                };
        return Optional.ofNullable(transfer).filter(CutTransfer::wouldHaveGoneOn);
    }

    public int thread() {
        return thread;
    }

    /** Lets the thread make the next call. */
    public void start() {
        Ptrace.setOptions(thread, Ptrace.TELL_CALLS);
        Ptrace.poke(thread, RIP, saved(RIP) - CALL_INSTRUCTION_BYTES);
        Ptrace.poke(thread, Ptrace.RAX, call);
        Ptrace.poke(thread, RSI, rest.getFirst().start());
        Ptrace.poke(thread, RDX, rest.getFirst().length());
        Ptrace.poke(thread, R10, flags);
        Ptrace.poke(thread, R8, 0);
        Ptrace.poke(thread, R9, 0);
        Ptrace.resume(thread, 0, true);
    }

    /** Acts on news of the thread, and says whether it has been let go. A call that ends early ends the transfer. */
    public boolean endsWith(Status status) {
        if (status.kind() == Status.Kind.DEAD) {
            return true;
        }
        // A signal handler may run before the call is made, and make calls of its own.
        boolean hasReturned = status.kind() == Status.Kind.SYSTEM_CALL
                && Ptrace.enteredCall(thread) == null
                && Ptrace.peek(thread, RIP) == saved(RIP)
                && Ptrace.peek(thread, RSP) == saved(RSP);
        if (!hasReturned) {
            Ptrace.resume(thread, status.pendingSignal(), true);
            return false;
        }
        long count = Ptrace.peek(thread, Ptrace.RAX);
        moved += Math.max(0, count);
        if (rest.remove().length() == count && !rest.isEmpty()) {
            start();
            return false;
        }
        CHANGED.forEach(register -> Ptrace.poke(thread, register, saved(register)));
        Ptrace.poke(thread, Ptrace.RAX, moved);
        Ptrace.detach(thread, 0);
        return true;
    }

    private boolean wouldHaveGoneOn() {
        return !rest.isEmpty()
                && (call != RECVFROM
                        || ((flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL
                                && Descriptors.isStreamSocket(thread, (int) saved(RDI))));
    }

    private long saved(int register) {
        return Memory.word(saved, register, 8);
    }

    private static List<Range> vectorOfMessage(int thread, long message) {
        long[] header = words(thread, message, 4);
        return vector(thread, header[2], header[3]);
    }

    /** The call has succeeded, so the kernel has checked the count. */
    private static List<Range> vector(int thread, long address, long count) {
        long[] pairs = words(thread, address, 2 * (int) count);
        return IntStream.range(0, (int) count)
                .mapToObj(i -> Range.ofLength(pairs[2 * i], pairs[2 * i + 1]))
                .toList();
    }

    private static long[] words(int thread, long address, int count) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment words = arena.allocate(JAVA_LONG, count);
            new ProcessMemory(thread).read(address, words);
            return words.toArray(JAVA_LONG);
        }
    }
}
