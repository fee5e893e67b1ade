package dev.gclens.image.trace;

import dev.gclens.image.Range;
import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The function pointers of one process that lead through a {@link Stub}. The stubs lie in the unused end of the vDSO,
 * which is executable, and which every copy of the process includes anyway.
 */
public final class Detours {
    private static final int MAX_STUBS = 8;

    private final Tracee process;
    private final Tasks tasks;
    private final List<Detour> detours = new ArrayList<>();
    private @Nullable Stub stub;
    private long room;
    private boolean isUnavailable;

    /** A stub at {@code address}, which stands in for {@code function}. */
    record Detour(long address, Stub.Condition condition, int operand, long function) {}

    /** A call that has been stopped, and put back to its function's first instruction. */
    record Call(Detour detour, Registers registers, List<String> names) {
        long argument(int index) {
            return registers.get(names.get(index));
        }

        void setArgument(int index, long value) {
            registers.set(Map.of(names.get(index), value));
        }
    }

    Detours(Tracee process, Tasks tasks) {
        this.process = process;
        this.tasks = tasks;
    }

    /**
     * Reports the calls through a function pointer that have a given first argument, and says whether it can. The
     * program may set the pointer at any time, so call this often.
     *
     * @param idleFunction one that does nothing, to stand for a pointer that is null
     */
    public boolean interceptCallback(long variable, int argument, long idleFunction) {
        return includes(process.word(variable)) || add(variable, Stub.Condition.FIRST_EQUALS, argument, idleFunction);
    }

    /** Given a pointer to {@code memset}, sees to it that no large clearing through it makes memory resident. */
    public boolean overseeMemset(long variable) {
        return includes(process.word(variable))
                || add(variable, Stub.Condition.THIRD_AT_LEAST, LargeClearing.LEAST_BYTES, 0);
    }

    /** Has an overseen {@code memset} stop for so few bytes too, a multiple of 4096; or, without a number, no longer. */
    public void reportFillings(long variable, OptionalInt leastBytes) {
        long address = process.word(variable);
        int operand = leastBytes.orElse(LargeClearing.LEAST_BYTES);
        detours.replaceAll(detour -> {
            Detour changed = new Detour(address, detour.condition(), operand, detour.function());
            return detour.address() == address && write(process.memory(), changed, Signals.STOP) ? changed : detour;
        });
    }

    void inherit(Detours parent) {
        detours.addAll(parent.detours);
        stub = parent.stub;
        room = parent.room;
    }

    private boolean includes(long address) {
        return room != 0 && Range.ofLength(room, MAX_STUBS * Stub.SIZE).contains(address);
    }

    /** Points a variable at a new stub, and says whether it could. An older stub may still be called, and so stays. */
    private boolean add(long variable, Stub.Condition condition, int operand, long ifNull) {
        Collection<Task> threads = process.threads();
        if (isUnavailable || detours.size() == MAX_STUBS || !tasks.stop(threads)) {
            return false;
        }
        Optional<Registers> thread = threads.stream()
                .flatMap(task -> Stream.ofNullable(task.registers()))
                .findFirst();
        ProcessMemory memory = process.memory();
        stub = thread.flatMap(registers -> Stub.of(registers.architecture())).orElse(stub);
        room = room == 0 ? findRoom(memory) : room;
        long function = process.word(variable);
        Detour detour = new Detour(
                room + (long) detours.size() * Stub.SIZE, condition, operand, function == 0 ? ifNull : function);
        isUnavailable = room == 0
                || !write(memory, detour, Signals.STOP)
                || !detours.add(detour)
                || !memory.write(variable, Long.BYTES, detour.address());
        return !isUnavailable;
    }

    /** The call at which a thread has stopped for some signal, if it had just sent itself a stub's. */
    Optional<Call> take(Task task) {
        Stub code = stub;
        Registers registers = detours.isEmpty() ? null : task.registers();
        if (code == null || registers == null) {
            return Optional.empty();
        }
        long at = registers.get(code.counter());
        for (Detour detour : detours) {
            if (at == detour.address() + Stub.STOP_OFFSET) {
                // Unlike the stub, the function has the tables by which a stack is unwound.
                registers.set(Map.of(
                        code.counter(), detour.function(),
                        code.arguments().get(0),
                                registers.get(code.savedArguments().get(0)),
                        code.arguments().get(1),
                                registers.get(code.savedArguments().get(1))));
                return Optional.of(new Call(detour, registers, code.arguments()));
            }
        }
        return Optional.empty();
    }

    boolean holds(Task task) {
        Registers registers = stub == null ? null : task.registers();
        return stub != null && registers != null && includes(registers.get(stub.counter()));
    }

    /** For a process that is to go on untraced. The stubs stay, since the program may have copied their addresses. */
    void silence(ProcessMemory memory) {
        detours.forEach(detour -> write(memory, detour, 0));
    }

    private boolean write(ProcessMemory memory, Detour detour, int signal) {
        return stub != null
                && memory.write(
                        detour.address(), stub.code(detour.condition(), detour.operand(), signal, detour.function()));
    }

    private static long findRoom(ProcessMemory memory) {
        byte[] zeros = new byte[MAX_STUBS * Stub.SIZE];
        return LiveMapping.listed(memory.thread()).stream()
                .filter(mapping -> mapping.name().equals("[vdso]"))
                .mapToLong(mapping -> mapping.range().end() - zeros.length)
                .filter(start -> Arrays.equals(memory.bytes(start, zeros.length), zeros))
                .findFirst()
                .orElse(0);
    }
}
