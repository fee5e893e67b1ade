package dev.gclens.image;

/**
 * One word of a thread's registers. A vector register appears once for each word that it holds, as in {@code xmm3[1]}.
 *
 * @param dwarfNumber the register's number in debug information, or -1
 */
public record Register(String name, int dwarfNumber, Role role, long value) {
    /** What the calling convention says of a register. */
    public enum Role {
        /** A function must restore it, so it may hold a value of any caller. */
        PRESERVED,
        /** A call may overwrite it. */
        SCRATCH,
        /** Part of a vector register that a call may overwrite. */
        VECTOR,
        /** The program counter and the stack pointer. */
        CONTROL
    }
}
