package dev.gclens.image.trace;

import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.Instruction;
import dev.gclens.image.trace.linux.Libc;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.Status;

/**
 * Finds out what a thread has just done with a watched word. A load alone proves little, since an address may be a key
 * or may be printed. So the thread is then run an instruction at a time, to see whether it goes to the target.
 */
record Stepper(Task task, Tasks tasks) {
    /** Enough for a few calls without optimisation, or for the loader to bind a function on the way. */
    private static final int MAX_STEPS = 1000;

    /** The thread has stopped at {@code code}, just after the access. Afterwards it may have news of its own. */
    WatchedWord.Use useOf(WatchedWord word, long code) {
        ProcessMemory memory = task.process().memory();
        byte[] before = memory.bytes(code - Instruction.LONGEST, Instruction.LONGEST);
        boolean isLoad = Instruction.endsInLoad(before);
        // A new object often has the address of the last one.
        if (task.process().word(word.address()) != word.value() || (!isLoad && Instruction.endsInStore(before))) {
            return WatchedWord.Use.OVERWRITTEN;
        }
        if (!isLoad || Instruction.endsInStore(before) || word.ignoredCode().contains(code)) {
            return WatchedWord.Use.TOUCHED;
        }
        // The word may well be cleared between the load and the use.
        task.watch(task.process().watchedCounters());
        for (int steps = 0; steps < MAX_STEPS; steps++) {
            Registers registers = Registers.readGeneral(task.id());
            long at = registers == null ? 0 : registers.get("rip");
            byte[] next = memory.bytes(at, Instruction.LONGEST);
            if (registers == null || next.length == 0 || entersKernel(next)) {
                break;
            }
            if (!word.ignoredCode().contains(at)
                    && Instruction.in(next)
                            .filter(instruction -> word.target().contains(instruction.address(registers)))
                            .isPresent()) {
                return WatchedWord.Use.FOLLOWED;
            }
            if (!step()) {
                break;
            }
        }
        return WatchedWord.Use.TOUCHED;
    }

    /** A system call may block for as long as the threads that it waits for are stopped. */
    private static boolean entersKernel(byte[] instruction) {
        return instruction[0] == 0x0F && instruction[1] == 0x05;
    }

    private boolean step() {
        Ptrace.step(task.id());
        Status status = Status.await(task.id());
        while (status == null && Libc.errno() == Libc.EINTR) {
            status = Status.await(task.id());
        }
        if (status != null && status.pendingSignal() == Signals.TRAP && task.takeStep()) {
            return true;
        }
        task.leftToItself();
        if (status != null) {
            tasks.accept(status);
        }
        return false;
    }
}
