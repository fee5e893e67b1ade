package dev.gclens.image.trace.linux;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A tracer's stopping of one thread. A few calls, such as {@code epoll_wait}, then fail with EINTR, as they do when a
 * signal arrives that an untraced process would never see.
 */
public final class Interruption {
    /** For a thread that has stopped by itself. */
    public static final Interruption NONE = new Interruption(List.of());

    private static final int RAX = 10 * 8;
    private static final int ORIG_RAX = 15 * 8;
    private static final int ERESTARTNOHAND = 514;
    private static final int ARGUMENTS = 6;

    /** On aarch64, where the result replaces the first argument: the call's number, arguments, sp and pc. */
    private final List<Long> blockedIn;

    /** A system call from which a thread has just returned. */
    record Call(long number, List<Long> arguments) {}

    private Interruption(List<Long> blockedIn) {
        this.blockedIn = blockedIn;
    }

    public static Interruption of(int thread) {
        String[] words = Ptrace.IS_X86
                ? new String[0]
                : Proc.read(Proc.path(thread, "syscall")).strip().split(" ", -1);
        Ptrace.interrupt(thread);
        return words.length != ARGUMENTS + 3
                ? NONE
                : new Interruption(Stream.of(words)
                        .map(word -> word.startsWith("0x")
                                ? Long.parseUnsignedLong(word.substring(2), 16)
                                : Long.parseLong(word))
                        .toList());
    }

    /** Has the thread repeat such a call, unless a handler is about to run. A failed close has still closed. */
    public void undo(Status stop) {
        int thread = stop.thread();
        boolean mayHaveFailed = !Ptrace.IS_X86 || (int) Ptrace.peek(thread, RAX) == -Libc.EINTR;
        Registers registers = mayHaveFailed ? Registers.readGeneral(thread) : null;
        if (registers == null
                || registers.lastCall() == SystemCall.Kind.CLOSE
                || (!Ptrace.IS_X86 && registers.get("x0") != -Libc.EINTR)) {
            return;
        }
        // The kernel acts on the code for a restart only on its way to a signal or a stop.
        if (Ptrace.IS_X86 && (int) Ptrace.peek(thread, ORIG_RAX) >= 0) {
            Ptrace.poke(thread, RAX, -ERESTARTNOHAND);
            Ptrace.interrupt(thread);
        } else if (!Ptrace.IS_X86 && stop.kind() == Status.Kind.SYSTEM_CALL && registers.isInArmCall()) {
            registers.set(Map.of("x0", (long) -ERESTARTNOHAND));
            Ptrace.interrupt(thread);
        } else if (!Ptrace.IS_X86 && stop.kind() == Status.Kind.PAUSED) {
            // By such a stop, the kernel has decided against a restart and forgotten the call.
            call(registers)
                    .ifPresent(call -> registers.set(
                            Map.of("x0", call.arguments.getFirst(), "pc", registers.get("pc") - Integer.BYTES)));
        }
    }

    /** The call that was cut short, as far as that can be known. */
    Optional<Call> call(Registers registers) {
        CallRegisters names = CallRegisters.of(registers.architecture()).orElse(null);
        if (names == null) {
            return Optional.empty();
        }
        List<Long> arguments = names.arguments().stream().map(registers::get).toList();
        if (Ptrace.IS_X86) {
            return Optional.of(new Call(Ptrace.peek(registers.thread(), ORIG_RAX), arguments));
        }
        List<Long> rest = new ArrayList<>(arguments.subList(1, ARGUMENTS));
        rest.addAll(List.of(registers.get(names.stackPointer()), registers.get(names.counter())));
        return blockedIn.isEmpty() || !blockedIn.subList(2, blockedIn.size()).equals(rest)
                ? Optional.empty()
                : Optional.of(new Call(blockedIn.getFirst(), blockedIn.subList(1, ARGUMENTS + 1)));
    }
}
