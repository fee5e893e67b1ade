package dev.gclens.analyzer.subject;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of memory with one use.
 *
 * @param thread the thread that it belongs to, if any
 * @param module the module that it belongs to, if any
 */
public record Area(
        Range range,
        Use use,
        @Nullable ThreadState thread,
        @Nullable LoadedModule module) {
    /** What memory is for. */
    public enum Use {
        HEAP,
        /** The collector's headers, tables and variables. */
        COLLECTOR,
        STATIC_DATA,
        THREAD_LOCAL,
        /** The C library's record of a thread. */
        THREAD_DESCRIPTOR,
        STACK,
        /** The stack of a finished thread. */
        DEAD_STACK,
        MALLOC,
        /** Any other memory that the program may have written. */
        MAPPING
    }

    Area within(Range part) {
        return new Area(part, use, thread, module);
    }

    /** Whether it is the data of the C library or the loader, which the program does not write. */
    public boolean isSystemData() {
        return use == Use.STATIC_DATA && module != null && isSystem(module);
    }

    public static boolean isSystem(LoadedModule module) {
        String name = module.name();
        return !module.isExecutable()
                && (name.startsWith("libc.so")
                        || name.startsWith("libc-2.")
                        || name.startsWith("libc.musl")
                        || name.startsWith("ld-")
                        || name.startsWith("libpthread"));
    }
}
