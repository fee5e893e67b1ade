package dev.gclens.image;

import java.util.List;

/**
 * A thread as it was stopped.
 *
 * @param id the kernel's thread id
 * @param threadPointer the base of thread-local storage (fs on x86-64), or 0 if the snapshot does not have it
 * @param inSystemCall whether it is known to be stopped in a system call, where most scratch registers are dead
 * @param awaitsSignal whether that call is {@code sigsuspend}, in which a collector holds the threads that it has stopped
 */
public record ThreadState(
        int id,
        long programCounter,
        long stackPointer,
        long threadPointer,
        boolean inSystemCall,
        boolean awaitsSignal,
        List<Register> registers) {

    public boolean hasVectorRegisters() {
        return registers.stream().anyMatch(register -> register.role() == Register.Role.VECTOR);
    }
}
