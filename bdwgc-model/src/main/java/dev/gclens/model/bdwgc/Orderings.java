package dev.gclens.model.bdwgc;

import dev.gclens.image.Architecture;
import dev.gclens.model.finalization.Ordering;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/** Tells a finalizer's ordering from the address of its mark procedure, which is all that its entry records. */
final class Orderings {
    /** The unreachable mode comes first, because every registering function compares with its procedure. */
    private static final List<Mode> MODES = List.of(
            new Mode("unreachable", "_unreachable", Ordering.NORMAL),
            new Mode("null", "_no_order", Ordering.NONE),
            new Mode("ignore_self", "_ignore_self", Ordering.IGNORE_SELF),
            new Mode("normal", "", Ordering.NORMAL));

    private static final int SHORT_FUNCTION = 24;
    private static final int PROLOGUE = 64;
    private static final byte DESCRIPTOR_OFFSET = 40;

    private final Tables tables;
    private final Variables variables;
    private final Map<Long, Ordering> known = new HashMap<>();

    private record Mode(String procedure, String registration, Ordering ordering) {}

    Orderings(Tables tables, Variables variables) {
        this.tables = tables;
        this.variables = variables;
    }

    /** Whether an address could be one of the collector's procedures. */
    boolean mayBe(long procedure) {
        return known.containsKey(procedure)
                || tables.module()
                        .map(module -> module.contains(procedure))
                        .orElse(procedure > tables.geometry().block());
    }

    Ordering of(long procedure) {
        return known.computeIfAbsent(procedure, this::identify);
    }

    private Ordering identify(long procedure) {
        for (Mode mode : MODES) {
            OptionalLong named = variables.symbols().addressOf("GC_" + mode.procedure + "_finalize_mark_proc");
            // A stripped library still exports the function that passes the procedure on.
            String registration = "GC_register_finalizer" + mode.registration;
            if (named.isPresent()
                    ? named.getAsLong() == procedure
                    : variables.symbols().mentionedBy(registration).contains(procedure)) {
                return mode.ordering;
            }
        }
        if (!tables.memory().has(procedure, SHORT_FUNCTION)) {
            return Ordering.UNKNOWN;
        }
        if (returnsAtOnce(procedure)) {
            return Ordering.NONE;
        }
        boolean readable = tables.image().architecture() == Architecture.X86_64
                && tables.memory().has(procedure, PROLOGUE);
        return readable ? byUseOfDescriptor(tables.memory().bytes(procedure, PROLOGUE)) : Ordering.ORDERED;
    }

    /**
     * Optimised, both procedures begin by loading the block's descriptor. The normal one next tests that register for
     * zero, and the one that ignores self-pointers takes its two bits of tag. Any other code leaves the question open.
     */
    private static Ordering byUseOfDescriptor(byte[] code) {
        for (int at = 0; at + 7 < code.length; at++) {
            boolean loads = (code[at] & 0xF8) == 0x48
                    && code[at + 1] == (byte) 0x8B
                    && (code[at + 2] & 0xC0) == 0x40
                    && code[at + 3] == DESCRIPTOR_OFFSET;
            if (loads) {
                int register = code[at + 2] >>> 3 & 7;
                if (code[at + 5] == (byte) 0x85 && code[at + 6] == (byte) (0xC0 | register << 3 | register)) {
                    return Ordering.NORMAL;
                }
                for (int next = at + 4; next + 3 <= code.length; next++) {
                    boolean masks = code[next] == (byte) 0x83 && code[next + 1] == (byte) (0xE0 | register);
                    if (masks && code[next + 2] == Descriptors.TAG) {
                        return Ordering.IGNORE_SELF;
                    }
                }
                break;
            }
        }
        return Ordering.ORDERED;
    }

    /** Whether a return comes before any call or branch, as in the empty procedure, optimised or not. */
    private boolean returnsAtOnce(long procedure) {
        boolean fixedWidth = tables.image().architecture() == Architecture.AARCH64;
        for (long at = procedure; at < procedure + SHORT_FUNCTION; at += fixedWidth ? 4 : 1) {
            int code = (int) tables.memory().unsigned(at, fixedWidth ? 4 : 1);
            if (fixedWidth) {
                if (code == 0xD65F_03C0 || ((code & 0x1C00_0000) == 0x1400_0000 && code >>> 24 != 0xD5)) {
                    return code == 0xD65F_03C0;
                }
            } else if (code == 0xC3) {
                // Elsewhere this byte is an operand; a return follows nothing, a prefix, a pad or a frame's end.
                return at == procedure
                        || Set.of(0xF3L, 0xFAL, 0xFBL, 0x90L, 0x5DL, 0xC9L)
                                .contains(tables.memory().unsigned(at - 1, 1));
            } else if (code == 0xE8 || code == 0xE9 || code == 0xEB || code == 0x74 || code == 0x75 || code == 0x84) {
                return false;
            }
        }
        return false;
    }
}
