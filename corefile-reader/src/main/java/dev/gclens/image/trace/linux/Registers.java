package dev.gclens.image.trace.linux;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gclens.image.Architecture;
import dev.gclens.image.core.RegisterSets;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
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
    /** Room for the largest set: XSAVE with AMX takes 11 KiB. */
    private static final ThreadLocal<MemorySegment> BUFFER =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(16 << 10));

    /** Null if the thread is not stopped after all, or is of a processor that cannot be read. */
    public static @Nullable Registers read(int thread) {
        MemorySegment general = readSet(thread, RegisterSets.GENERAL);
        for (Architecture architecture : Architecture.values()) {
            if (general.byteSize() == RegisterSets.generalSize(architecture)) {
                Map<Integer, MemorySegment> others = new LinkedHashMap<>();
                for (int type : otherTypes(architecture)) {
                    others.put(type, readSet(thread, type));
                }
                return new Registers(thread, architecture, general, others);
            }
        }
        return null;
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
