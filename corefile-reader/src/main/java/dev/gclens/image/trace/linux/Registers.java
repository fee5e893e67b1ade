package dev.gclens.image.trace.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gclens.image.Architecture;
import dev.gclens.image.CallStack;
import dev.gclens.image.Memory;
import dev.gclens.image.ThreadState;
import dev.gclens.image.core.RegisterSets;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A stopped thread's registers, as a core holds them.
 *
 * @param others the further register sets, by note type
 */
public record Registers(
        int thread, Architecture architecture, MemorySegment general, Map<Integer, MemorySegment> others) {
    private static final int ARM_SYSTEM_CALL = 0x404;
    /** Room for a piece of stack, and for the largest set: XSAVE with AMX takes 11 KiB. */
    private static final ThreadLocal<MemorySegment> BUFFER =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(64 << 10));

    /** Null if the thread is not stopped after all, or is of a processor that cannot be read. */
    public static @Nullable Registers read(int thread) {
        Registers registers = readGeneral(thread);
        if (registers != null) {
            for (int type : otherTypes(registers.architecture)) {
                registers.others.put(type, readSet(thread, type));
            }
        }
        return registers;
    }

    /** Like {@link #read}, without the further sets. */
    public static @Nullable Registers readGeneral(int thread) {
        MemorySegment general = readSet(thread, RegisterSets.GENERAL);
        for (Architecture architecture : Architecture.values()) {
            if (general.byteSize() == RegisterSets.generalSize(architecture)) {
                return new Registers(thread, architecture, general, new LinkedHashMap<>());
            }
        }
        return null;
    }

    public long get(String name) {
        return Memory.word(general, RegisterSets.offsetOf(architecture, name), architecture.wordSize());
    }

    /** Changes some registers of a 64-bit thread. */
    public void set(Map<String, Long> values) {
        values.forEach((name, value) ->
                general.set(ValueLayout.JAVA_LONG_UNALIGNED, RegisterSets.offsetOf(architecture, name), value));
        Ptrace.writeRegisterSet(
                thread, RegisterSets.GENERAL, BUFFER.get().copyFrom(general).address(), general.byteSize());
    }

    /** On aarch64: false once the kernel has forgotten the call, as it has after a return from a signal handler. */
    boolean isInArmCall() {
        MemorySegment number = readSet(thread, ARM_SYSTEM_CALL);
        return number.byteSize() == Integer.BYTES && Fields.signed32(number, 0) >= 0;
    }

    /** With the general registers only. */
    public ThreadState state() {
        return RegisterSets.thread(architecture, thread, Map.of(RegisterSets.GENERAL, general));
    }

    /** With up to so many bytes of the thread's stack, and 64 KiB at most. */
    public CallStack.Copied copyStack(int bytes) {
        ThreadState state = state();
        MemorySegment buffer = BUFFER.get();
        long length = new ProcessMemory(thread).readSome(state.stackPointer(), buffer.asSlice(0, bytes));
        return new CallStack.Copied(
                state, MemorySegment.ofArray(buffer.asSlice(0, length).toArray(JAVA_BYTE)));
    }

    /** The system call that the thread is in, judged by its number alone. */
    public SystemCall.Kind lastCall() {
        int offset =
                switch (architecture) {
                    case X86_64 -> 15 * 8;
                    case I386 -> 11 * 4;
                    case AARCH64 -> 8 * 8;
                };
        return SystemCall.Kind.of(architecture, Fields.signed32(general, offset));
    }

    private static int[] otherTypes(Architecture architecture) {
        return switch (architecture) {
            case X86_64 -> new int[] {RegisterSets.FLOATING_POINT, RegisterSets.X86_XSTATE};
            case I386 -> new int[] {RegisterSets.I386_FXSAVE, RegisterSets.X86_XSTATE, RegisterSets.I386_TLS};
            case AARCH64 -> new int[] {RegisterSets.FLOATING_POINT, RegisterSets.ARM_TLS};
        };
    }

    /** Empty if the processor has no such set. */
    private static MemorySegment readSet(int thread, int type) {
        MemorySegment buffer = BUFFER.get();
        long length = Ptrace.readRegisterSet(thread, type, buffer.address(), buffer.byteSize());
        return MemorySegment.ofArray(buffer.asSlice(0, Math.max(0, length)).toArray(JAVA_BYTE));
    }
}
