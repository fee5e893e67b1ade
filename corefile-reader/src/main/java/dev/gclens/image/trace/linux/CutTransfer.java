package dev.gclens.image.trace.linux;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gclens.image.Range;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A blocking write, or a receive with MSG_WAITALL, that had moved part of its data when its thread was stopped. The
 * kernel then returns a short count, which a program without signal handlers never expects. So the thread is made to
 * move the rest, in further calls, before it goes on. For 64-bit processes.
 */
public final class CutTransfer {
    private static final int MSG_PEEK = 0x2;
    private static final int MSG_WAITALL = 0x100;

    private final Registers saved;
    private final CallRegisters names;
    private final Kind kind;
    private final long descriptor;
    private final long flags;
    private final Deque<Range> rest = new ArrayDeque<>();
    private long moved;

    /** The calls that can be cut short, with their numbers on x86-64 and aarch64. */
    private enum Kind {
        WRITE(1, 64),
        WRITEV(20, 66),
        SENDTO(44, 206),
        RECVFROM(45, 207),
        SENDMSG(46, 211),
        RECVMSG(47, 212);

        final long number;

        Kind(int onX86, int onArm) {
            number = Ptrace.IS_X86 ? onX86 : onArm;
        }
    }

    private CutTransfer(Registers saved, Kind kind, long descriptor, long flags, List<Range> buffers) {
        this.saved = saved;
        this.names = CallRegisters.of(saved.architecture()).orElseThrow();
        this.kind = kind;
        this.descriptor = descriptor;
        this.flags = flags;
        this.moved = saved.get(names.result());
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
    public static Optional<CutTransfer> of(Registers registers, Interruption interruption) {
        return CallRegisters.of(registers.architecture())
                .filter(names -> registers.get(names.result()) > 0)
                .flatMap(_ -> interruption.call(registers))
                .flatMap(call -> Stream.of(Kind.values())
                        .filter(kind -> kind.number == call.number())
                        .findFirst()
                        .map(kind -> of(registers, kind, call.arguments())))
                .filter(CutTransfer::wouldHaveGoneOn);
    }

    private static CutTransfer of(Registers registers, Kind kind, List<Long> arguments) {
        int thread = registers.thread();
        long first = arguments.get(0);
        long second = arguments.get(1);
        long third = arguments.get(2);
        return switch (kind) {
            case WRITE, SENDTO, RECVFROM ->
                new CutTransfer(registers, kind, first, arguments.get(3), List.of(Range.ofLength(second, third)));
            case WRITEV -> new CutTransfer(registers, Kind.WRITE, first, 0, vector(thread, second, third));
            case SENDMSG -> new CutTransfer(registers, Kind.SENDTO, first, third, vectorOfMessage(thread, second));
            case RECVMSG -> new CutTransfer(registers, Kind.RECVFROM, first, third, vectorOfMessage(thread, second));
        };
    }

    /** Lets the thread make the next call. */
    public void start() {
        Map<String, Long> values = new HashMap<>();
        List<Long> arguments =
                List.of(descriptor, rest.getFirst().start(), rest.getFirst().length(), flags, 0L, 0L);
        IntStream.range(0, arguments.size())
                .forEach(index -> values.put(names.arguments().get(index), arguments.get(index)));
        values.put(names.counter(), saved.get(names.counter()) - names.instructionBytes());
        values.put(names.number(), kind.number);
        Optional.ofNullable(Registers.readGeneral(saved.thread())).ifPresent(registers -> registers.set(values));
        Ptrace.setOptions(saved.thread(), Ptrace.TELL_CALLS);
        Ptrace.resume(saved.thread(), 0, true);
    }

    /** Acts on news of the thread, and says whether it has been let go. A call that ends early ends the transfer. */
    public boolean endsWith(Status status) {
        if (status.kind() == Status.Kind.DEAD) {
            return true;
        }
        int thread = saved.thread();
        Registers now = status.kind() == Status.Kind.SYSTEM_CALL && Ptrace.enteredCall(thread) == null
                ? Registers.readGeneral(thread)
                : null;
        // A signal handler may run before the call is made, and make calls of its own.
        if (now == null
                || Stream.of(names.counter(), names.stackPointer())
                        .anyMatch(name -> now.get(name) != saved.get(name))) {
            Ptrace.resume(thread, status.pendingSignal(), true);
            return false;
        }
        long count = now.get(names.result());
        moved += Math.max(0, count);
        if (rest.remove().length() == count && !rest.isEmpty()) {
            start();
            return false;
        }
        saved.set(Map.of(names.result(), moved));
        Ptrace.detach(thread, 0);
        return true;
    }

    private boolean wouldHaveGoneOn() {
        return !rest.isEmpty()
                && (kind != Kind.RECVFROM
                        || ((flags & (MSG_WAITALL | MSG_PEEK)) == MSG_WAITALL
                                && Descriptors.isStreamSocket(saved.thread(), (int) descriptor)));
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
