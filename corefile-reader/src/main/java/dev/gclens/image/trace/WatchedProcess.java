package dev.gclens.image.trace;

import dev.gclens.image.CallStack;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Watchpoints;
import java.util.List;
import java.util.Optional;

/** A process whose threads stop just after they touch chosen words. */
public interface WatchedProcess {
    ProcessMemory memory();

    int wordSize();

    /** The word at an address, or 0 if it cannot be read. */
    long word(long address);

    /** Four at most. Each thread takes them up when it next stops. */
    void watch(List<Watchpoints.Watchpoint> wanted);

    /** Has the threads that run take them up now. */
    void spreadWatchpoints();

    /** The stack of the thread that the news is about, or so many bytes of it. Empty if it has been killed. */
    Optional<CallStack.Copied> copyStack(int bytes);
}
