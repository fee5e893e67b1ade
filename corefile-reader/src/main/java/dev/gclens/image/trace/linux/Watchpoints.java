package dev.gclens.image.trace.linux;

import java.util.List;

/** One thread's x86 debug registers, which stop it just after it writes to a word. A new thread has none set. */
public final class Watchpoints {
    private static final int FIRST_REGISTER = 848;
    private static final int STATUS = FIRST_REGISTER + 6 * 8;
    private static final int CONTROL = FIRST_REGISTER + 7 * 8;
    private static final int TRAP_HWBKPT = 4;

    /** Writes to four bytes: enough for the low half of a counter, and allowed in a 32-bit process too. */
    private static final long ON_WRITE = 0b1101;

    private final int thread;
    private List<Long> addresses = List.of();
    private boolean wereUsed;

    public Watchpoints(int thread) {
        this.thread = thread;
    }

    /** Watches these addresses, four at most, and no others. False if the machine has no debug registers to give. */
    public boolean set(List<Long> wanted) {
        if (wanted.equals(addresses)) {
            return true;
        }
        addresses = List.of();
        boolean done = Ptrace.IS_X86 && Ptrace.poke(thread, CONTROL, 0);
        long control = 0;
        for (int i = 0; i < wanted.size(); i++) {
            done = done && Ptrace.poke(thread, FIRST_REGISTER + 8 * i, wanted.get(i));
            control |= 1L << (2 * i) | ON_WRITE << (16 + 4 * i);
        }
        if (done && Ptrace.poke(thread, CONTROL, control)) {
            addresses = wanted;
            wereUsed = true;
            return true;
        }
        return Ptrace.IS_X86 && Libc.errno() == Libc.ESRCH;
    }

    /** Whether a watchpoint has fired whose SIGTRAP has not been taken yet. It would kill an untraced process. */
    public boolean hasFired() {
        long status = wereUsed ? Ptrace.peek(thread, STATUS) : 0;
        return status != -1 && (status & 0xf) != 0;
    }

    /** Whether the SIGTRAP at which the thread has stopped is ours, and so must be kept from the program. */
    public boolean takeTrap() {
        if (!wereUsed) {
            return false;
        }
        Ptrace.poke(thread, STATUS, 0);
        return Ptrace.signalInfo(thread).code() == TRAP_HWBKPT;
    }
}
