package dev.gclens.image.trace;

import dev.gclens.image.CallStack;
import dev.gclens.image.Range;
import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.Watchpoints;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Takes the signals that are ours, from watchpoints and stubs, and tells the process's observer what they mean. */
record Traps(Tasks tasks) {
    private static final int STACK_BYTES = 16 << 10;

    /** Gives the signal that the program is to get, or 0. */
    int take(Task task, int signal) {
        Optional<Detours.Call> call = task.process().detours().take(task);
        if (call.isPresent()) {
            // Another signal may have overtaken the stub's.
            task.expectStop();
            called(task.process(), call.get());
        }
        OptionalLong touched = task.touchedByEvent(signal);
        touched.ifPresent(address -> task.process().tell(observer -> observer.touched(address)));
        if (touched.isPresent() || (signal == Signals.STOP && task.takeExpectedStop())) {
            return 0;
        }
        List<Watchpoints.Watchpoint> fired = signal == Signals.TRAP ? task.takeWatchpointTrap() : List.of();
        for (Watchpoints.Watchpoint watchpoint : fired) {
            task.process().tell(observer -> observer.touched(watchpoint.address()));
            if (!watchpoint.includesReads()) {
                task.process().tell(observer -> observer.wrote(task.countWrite()));
            } else if (task.isOurs()) {
                task.process().watchedAt(watchpoint.address()).ifPresent(word -> touched(task, word));
            }
        }
        return fired.isEmpty() ? signal : 0;
    }

    private static void called(Tracee process, Detours.Call call) {
        switch (call.detour().condition()) {
            case FIRST_EQUALS -> process.tell(Observer::calledBack);
            case THIRD_AT_LEAST -> {
                process.tell(observer ->
                        observer.filling(Range.ofLength(call.argument(0), call.argument(2)), (byte) call.argument(1)));
                LargeClearing.spareUntouchedPages(call, process.memory());
            }
        }
    }

    private void touched(Task task, Watched watched) {
        Registers registers = Registers.readGeneral(task.id());
        if (registers == null) {
            return;
        }
        long code = registers.get("rip");
        Stepper stepper = new Stepper(task, tasks);
        switch (watched) {
            case WatchedWord word -> {
                CallStack.Copied stack = registers.copyStack(STACK_BYTES);
                WatchedWord.Use use = stepper.useOf(word, code);
                task.process().tell(observer -> observer.used(word, use, stack));
            }
            case WatchedOwner owner -> {
                WatchedOwner.Site site = new WatchedOwner.Site(code, registers.get("rsp"));
                if (owner.visit(site)) {
                    stepper.loadThrough(owner, site).ifPresent(word -> touched(task, word));
                }
                task.process().tell(observer -> observer.visited(owner));
            }
        }
        task.restoreMask();
    }
}
