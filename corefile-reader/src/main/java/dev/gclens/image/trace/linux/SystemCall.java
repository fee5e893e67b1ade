package dev.gclens.image.trace.linux;

import dev.gclens.image.Architecture;
import dev.gclens.image.Range;

/**
 * A system call that a thread is about to make.
 *
 * @param range the memory that an {@code UNMAP} or {@code REMAP} gives up; otherwise empty
 */
public record SystemCall(
        Kind kind, Range range, long firstArgument, long secondArgument, long thirdArgument, long stackPointer) {
    private static final int PROT_EXEC = 4;
    private static final int MAP_FIXED = 0x10;
    private static final int MAP_ANONYMOUS = 0x20;
    private static final int CLONE_UNTRACED = 0x800000;

    /** The calls that matter here, with their numbers on x86-64, i386 and aarch64. */
    public enum Kind {
        /** Asks for new anonymous memory. */
        MAP(9, 192, 222),
        /** Moves the end of the data segment. */
        BREAK(12, 45, 214),
        UNMAP(11, 91, 215),
        REMAP(25, 163, 216),
        CLOSE(3, 6, 57),
        /** Makes a task that no tracer can follow. */
        CLONE_UNTRACED(56, 120, 220),
        /** Ends one thread, not the process. */
        EXIT_THREAD(60, 1, 93),
        EXIT_PROCESS(231, 252, 94),
        EXEC(59, 11, 221),
        SET_SIGNAL_ACTION(13, 174, 134),
        SET_SIGNAL_STACK(131, 186, 132),
        READ_LINK(89, 85, -1),
        READ_LINK_AT(267, 305, 78),
        /** Maps part of a file to be executed. */
        MAP_CODE(-1, -1, -1),
        OTHER(-1, -1, -1);

        private static final Kind[] ALL = values();

        private final int onX8664;
        private final int onI386;
        private final int onAarch64;

        Kind(int onX8664, int onI386, int onAarch64) {
            this.onX8664 = onX8664;
            this.onI386 = onI386;
            this.onAarch64 = onAarch64;
        }

        static Kind of(Architecture architecture, long number) {
            for (Kind kind : ALL) {
                if (number >= 0 && number == kind.number(architecture)) {
                    return kind;
                }
            }
            return OTHER;
        }

        private int number(Architecture architecture) {
            return switch (architecture) {
                case X86_64 -> onX8664;
                case I386 -> onI386;
                case AARCH64 -> onAarch64;
            };
        }
    }

    static SystemCall of(Architecture architecture, long number, long[] arguments, long stackPointer) {
        Kind kind = Kind.of(architecture, number);
        if (kind == Kind.MAP) {
            kind = mapping(arguments[2], arguments[3]);
        } else if (kind == Kind.CLONE_UNTRACED && (arguments[0] & CLONE_UNTRACED) == 0) {
            kind = Kind.OTHER;
        }
        if (kind == Kind.READ_LINK_AT) {
            return new SystemCall(Kind.READ_LINK, Range.EMPTY, arguments[1], arguments[2], arguments[3], stackPointer);
        }
        long length = kind == Kind.UNMAP || kind == Kind.REMAP ? arguments[1] : 0;
        return new SystemCall(
                kind, Range.ofLength(arguments[0], length), arguments[0], arguments[1], arguments[2], stackPointer);
    }

    /** The length of the mapping that it makes, or 0. */
    public long mappedLength() {
        return kind == Kind.MAP ? secondArgument : kind == Kind.REMAP ? thirdArgument : 0;
    }

    public boolean asksForMemory() {
        return kind == Kind.MAP || kind == Kind.BREAK;
    }

    private static Kind mapping(long protection, long flags) {
        if ((flags & MAP_ANONYMOUS) == 0) {
            return (protection & PROT_EXEC) != 0 ? Kind.MAP_CODE : Kind.OTHER;
        }
        return (flags & MAP_FIXED) == 0 ? Kind.MAP : Kind.OTHER;
    }
}
