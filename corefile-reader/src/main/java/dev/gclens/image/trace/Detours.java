package dev.gclens.image.trace;

import dev.gclens.image.Range;
import dev.gclens.image.Signals;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Registers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The function pointers of one process that lead through a {@link Stub}. The stubs lie in the unused end of the vDSO,
 * which is executable, and which every copy of the process includes anyway.
 */
final class Detours {
    private static final int MAX_STUBS = 8;

    private final List<Detour> detours = new ArrayList<>();
    private @Nullable Stub stub;
    private long room;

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

    void inherit(Detours parent) {
        detours.addAll(parent.detours);
        stub = parent.stub;
        room = parent.room;
    }

    boolean includes(long address) {
        return room != 0 && Range.ofLength(room, MAX_STUBS * Stub.SIZE).contains(address);
    }

    /** Points a variable at a new stub, and says whether it could. No thread may be running. */
    boolean add(Registers thread, long variable, Stub.Condition condition, int operand, long function) {
        ProcessMemory memory = new ProcessMemory(thread.thread());
        stub = Stub.of(thread.architecture()).orElse(null);
        room = room == 0 ? findRoom(memory) : room;
        Detour detour = new Detour(room + (long) detours.size() * Stub.SIZE, condition, operand, function);
        return room != 0
                && detours.size() < MAX_STUBS
                && write(memory, detour, Signals.STOP)
                && detours.add(detour)
                && memory.write(variable, Long.BYTES, detour.address());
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
