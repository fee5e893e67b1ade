package dev.gclens.image.trace;

import dev.gclens.image.RangeSet;
import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.Alarm;
import dev.gclens.image.trace.linux.Instruction;
import dev.gclens.image.trace.linux.Libc;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Ptrace;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.Status;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what a thread has just done with a watched word. A load alone proves little, since an address may be a key
 * or may be printed. So the thread is then run an instruction at a time, to see whether it goes to the target.
 */
record Stepper(Task task, Tasks tasks) {
    /** Enough for a few calls without optimisation, or for the loader to bind a function on the way. */
    private static final int MAX_STEPS = 1000;

    private static final int STEPS_TO_ELEMENT = 200;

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
        boolean isFollowed = runUntil(
                        MAX_STEPS,
                        word.ignoredCode(),
                        (_, operand) -> word.target().contains(operand))
                .isPresent();
        return isFollowed ? WatchedWord.Use.FOLLOWED : WatchedWord.Use.TOUCHED;
    }

    /** The thread has just touched an owner. Gives the word that it goes on to load, and leaves it just after that. */
    Optional<WatchedWord> loadThrough(WatchedOwner owner, WatchedOwner.Site site) {
        OptionalLong slot = runUntil(
                STEPS_TO_ELEMENT,
                RangeSet.EMPTY,
                (instruction, operand) -> instruction.isLoad()
                        && owner.load(site, operand)
                                .filter(word -> task.process().word(operand) == word.value())
                                .isPresent());
        return slot.isPresent() && step(programCounter()) ? owner.load(site, slot.getAsLong()) : Optional.empty();
    }

    /** Stops before the first instruction that is wanted, and gives the address of its operand. */
    private OptionalLong runUntil(int maxSteps, RangeSet ignoredCode, BiPredicate<Instruction, Long> isWanted) {
        // A watched word may well be cleared between the load and the use.
        task.watch(task.process().watchedCounters());
        for (int steps = 0; steps < maxSteps; steps++) {
            Registers registers = Registers.readGeneral(task.id());
            long at = registers == null ? 0 : registers.get("rip");
            byte[] next = task.process().memory().bytes(at, Instruction.LONGEST);
            if (registers == null || next.length == 0 || entersKernel(next)) {
                break;
            }
            Instruction instruction =
                    ignoredCode.contains(at) ? null : Instruction.in(next).orElse(null);
            if (instruction != null && isWanted.test(instruction, instruction.address(registers))) {
                return OptionalLong.of(instruction.address(registers));
            }
            if (!step(at)) {
                break;
            }
        }
        return OptionalLong.empty();
    }

    /** A system call may block for as long as the threads that it waits for are stopped. */
    private static boolean entersKernel(byte[] instruction) {
        return instruction[0] == 0x0F && instruction[1] == 0x05;
    }

    private boolean step(long from) {
        Status status = stepOrInterrupt(from);
        if (status != null && status.pendingSignal() == Signals.TRAP && task.takeStep()) {
            return true;
        }
        task.leftToItself();
        if (status != null) {
            tasks.accept(status);
        }
        return false;
    }

    /** A page fault may wait for a thread that waits for us, such as the collector's own monitor of dirty pages. */
    private @Nullable Status stepOrInterrupt(long from) {
        long start = System.nanoTime();
        Ptrace.step(task.id());
        Status status = Status.await(task.id());
        while (status == null && Libc.errno() == Libc.EINTR) {
            if (System.nanoTime() - start > Alarm.PERIOD_NANOS) {
                Ptrace.interrupt(task.id());
            }
            status = Status.await(task.id());
        }
        // If the step was made after all, its trap is still to come.
        return status != null && status.kind() == Status.Kind.PAUSED && programCounter() != from
                ? stepOrInterrupt(programCounter())
                : status;
    }

    private long programCounter() {
        Registers registers = Registers.readGeneral(task.id());
        return registers == null ? 0 : registers.get("rip");
    }
}
