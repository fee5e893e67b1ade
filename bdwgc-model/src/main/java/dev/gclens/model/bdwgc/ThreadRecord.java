package dev.gclens.model.bdwgc;

import org.jspecify.annotations.Nullable;

/**
 * What the collector keeps for one registered thread.
 *
 * @param context from 8.3, the second record that holds the stack's bounds; before that, the record itself
 * @param id the thread's pthread_t
 * @param blockedAt the stack pointer saved by GC_do_blocking, or 0 if the thread is not blocked
 * @param stackEnd 0 if GC_stackbottom applies
 * @param activeSections the newest record of GC_call_with_gc_active, or 0
 * @param freeListsPosition where the thread-local free lists begin, in words, at most
 */
record ThreadRecord(
        long address,
        long context,
        long id,
        boolean finished,
        long blockedAt,
        long stackEnd,
        long activeSections,
        int freeListsPosition) {

    private static final int FINISHED = 1;
    private static final int MAIN_THREAD = 4;
    private static final int BLOCKED = 0x20;

    /** Null if the memory at {@code address} is no such record. */
    static @Nullable ThreadRecord read(Tables tables, long address) {
        if (tables.release() == Release.V8_3) {
            return readWithContext(tables, address);
        }
        // GC_ENABLE_SUSPEND_THREAD puts one more word before the flags.
        ThreadRecord withSuspension = readWithFlagsAt(tables, address, 5);
        return withSuspension != null ? withSuspension : readWithFlagsAt(tables, address, 4);
    }

    private static @Nullable ThreadRecord readWithContext(Tables tables, long address) {
        long context = tables.field(address, 1);
        long flags = tables.field(address, 3);
        if (!tables.memory().has(context, tables.geometry().words(8))) {
            return null;
        }
        return new ThreadRecord(
                address,
                context,
                tables.field(address, 2),
                (flags & FINISHED) != 0,
                (flags & BLOCKED) != 0 ? tables.field(context, 1) : 0,
                tables.field(context, 0),
                tables.field(context, tables.geometry().word() == 8 ? 7 : 8),
                7);
    }

    private static @Nullable ThreadRecord readWithFlagsAt(Tables tables, long address, int position) {
        long flags = tables.field(address, position);
        // Five bytes of flags and counts take two words on a 32-bit machine.
        int bounds = position + (tables.geometry().word() == 8 ? 1 : 2);
        long stackEnd = tables.field(address, bounds);
        long blocked = flags >>> 8 & 0xFF;
        boolean isMain = (flags & MAIN_THREAD) != 0;
        if ((flags & 0xE0) != 0
                || blocked > 1
                || flags >>> 40 != 0
                || (isMain ? stackEnd != 0 : stackEnd < tables.geometry().block())) {
            return null;
        }
        // The saved stack pointer and a small count of suspensions change places between releases.
        long saved = Math.max(tables.field(address, 3), tables.field(address, position - 1));
        return new ThreadRecord(
                address,
                address,
                tables.field(address, 1),
                (flags & FINISHED) != 0,
                blocked != 0 ? saved : 0,
                stackEnd,
                tables.field(address, bounds + 5),
                bounds + 7);
    }
}
