package dev.gclens.image.trace.linux;

import java.util.ArrayList;
import java.util.List;

/** One thread's x86 debug registers, which stop it just after it touches a word. A new thread has none set. */
public final class Watchpoints {
    private static final int FIRST_REGISTER = 848;
    private static final int STATUS = FIRST_REGISTER + 6 * 8;
    private static final int CONTROL = FIRST_REGISTER + 7 * 8;
    private static final int TRAP_TRACE = 2;
    private static final int TRAP_HWBKPT = 4;
    // Four bytes are enough for the low half of a counter or a pointer, and are allowed in a 32-bit process too.
    private static final long ON_WRITE = 0b1101;
    private static final long ON_ACCESS = 0b1111;

    private final int thread;
    private List<Watchpoint> armed = List.of();
    private boolean wereUsed;

    /** A word to stop at. No register stops at reads alone. */
    public record Watchpoint(long address, boolean includesReads) {}

    public Watchpoints(int thread) {
        this.thread = thread;
    }

    /** Sets these, four at most, and no others. False if the machine has no debug registers to give. */
    public boolean set(List<Watchpoint> wanted) {
        // A new address must not take the blame for a trap that is still on its way.
        if (wanted.equals(armed) || hasFired()) {
            return true;
        }
        armed = List.of();
        boolean done = Ptrace.IS_X86 && Ptrace.poke(thread, CONTROL, 0);
        long control = 0;
        for (int i = 0; i < wanted.size(); i++) {
            done = done
                    && Ptrace.poke(thread, FIRST_REGISTER + 8 * i, wanted.get(i).address());
            control |= 1L << (2 * i) | (wanted.get(i).includesReads() ? ON_ACCESS : ON_WRITE) << (16 + 4 * i);
        }
        if (done && Ptrace.poke(thread, CONTROL, control)) {
            armed = wanted;
            wereUsed = true;
            return true;
        }
        return Ptrace.IS_X86 && Libc.errno() == Libc.ESRCH;
    }

    public boolean include(List<Watchpoint> wanted) {
        return armed.containsAll(wanted);
    }

    public boolean areArmed() {
        return !armed.isEmpty();
    }

    /** Whether a watchpoint has fired whose SIGTRAP has not been taken yet. It would kill an untraced process. */
    public boolean hasFired() {
        return firedBits() != 0;
    }

    /** Those that raised the SIGTRAP at which the thread has stopped. If there are none, it is the program's. */
    public List<Watchpoint> takeTrap() {
        long bits = firedBits();
        int code = bits == 0 ? 0 : Ptrace.signalInfo(thread).code();
        if (code != TRAP_HWBKPT && code != TRAP_TRACE) {
            if (bits != 0) {
                // The program's own SIGTRAP was pending, and ours has merged with it.
                Ptrace.poke(thread, STATUS, 0);
            }
            return List.of();
        }
        Ptrace.poke(thread, STATUS, 0);
        List<Watchpoint> fired = new ArrayList<>();
        for (int i = 0; i < armed.size(); i++) {
            if ((bits >>> i & 1) != 0) {
                fired.add(armed.get(i));
            }
        }
        return fired;
    }

    /** Whether the SIGTRAP at which the thread has stopped is that of a single step, and of nothing else. */
    public boolean isAfterStep() {
        return !hasFired() && Ptrace.signalInfo(thread).code() == TRAP_TRACE;
    }

    private long firedBits() {
        long status = wereUsed ? Ptrace.peek(thread, STATUS) : 0;
        return status == -1 ? 0 : status & 0xf;
    }
}
