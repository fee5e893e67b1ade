package dev.gclens.image.core;

import dev.gclens.image.Architecture;
import dev.gclens.image.Memory;
import dev.gclens.image.Register;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.ThreadState;
import dev.gclens.image.elf.Fields;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Decodes registers as the kernel lays them out: for a core's notes, for PTRACE_GETREGSET, and in signal frames. */
public final class RegisterSets {
    public static final int GENERAL = 1;
    public static final int FLOATING_POINT = 2;
    public static final int I386_TLS = 0x200;
    public static final int X86_XSTATE = 0x202;
    public static final int ARM_TLS = 0x401;
    public static final int I386_FXSAVE = 0x46e62b7f;

    private static final MemorySegment ABSENT = MemorySegment.NULL;
    private static final int X86_64_SIGSUSPEND = 130;
    private static final int I386_SIGSUSPEND = 179;
    private static final int FS_BASE = 21 * 8;
    private static final int GS = 10 * 4;
    private static final int USER_DESCRIPTOR_SIZE = 16;

    private RegisterSets() {}

    /** The length in bytes of the {@link #GENERAL} set. */
    public static int generalSize(Architecture architecture) {
        return RegisterLayout.of(architecture).setWords() * architecture.wordSize();
    }

    /** Decodes sets keyed by their note type. {@link #GENERAL} is the bare registers, without the rest of prstatus. */
    public static ThreadState thread(Architecture architecture, int id, Map<Integer, MemorySegment> sets) {
        MemorySegment general = sets.getOrDefault(GENERAL, ABSENT);
        if (general.byteSize() < generalSize(architecture)) {
            throw new SnapshotException(
                    "the registers of thread " + id + " are incomplete, so the snapshot is damaged: take it again");
        }
        RegisterLayout layout = RegisterLayout.of(architecture);
        int wordSize = architecture.wordSize();
        int call = layout.systemCall() < 0 ? -1 : Fields.signed32(general, (long) layout.systemCall() * wordSize);
        MemorySegment vectors = sets.getOrDefault(
                X86_XSTATE, sets.getOrDefault(I386_FXSAVE, sets.getOrDefault(FLOATING_POINT, ABSENT)));
        long threadPointer = threadPointer(architecture, general, sets);
        return state(architecture, id, threadPointer, call, general(architecture, general, false), vectors);
    }

    /** Decodes what a signal frame saved of {@code thread}: the general registers of mcontext_t, and a vector area. */
    public static ThreadState interrupted(
            Architecture architecture, ThreadState thread, MemorySegment general, MemorySegment vectors) {
        List<Register> registers = general(architecture, general, true);
        return state(architecture, thread.id(), thread.threadPointer(), -1, registers, vectors);
    }

    /**
     * A thread from some of its registers, by lower-case name. A name that is not the processor's is taken for a value
     * that may matter, such as a word of a {@code jmp_buf}.
     *
     * @param stackPointer used unless it is among the registers
     */
    public static ThreadState named(
            Architecture architecture, int id, Map<String, Long> values, long stackPointer, long threadPointer) {
        List<RegisterLayout.Slot> slots = RegisterLayout.of(architecture).slots();
        Map<String, Long> rest = new LinkedHashMap<>(values);
        rest.putIfAbsent(slots.get(slots.size() - 2).name(), stackPointer);
        rest.putIfAbsent(slots.getLast().name(), 0L);
        List<Register> general = new ArrayList<>();
        for (RegisterLayout.Slot slot : slots) {
            Long value = rest.remove(slot.name());
            if (value != null) {
                general.add(new Register(slot.name(), slot.dwarfNumber(), slot.role(), value));
            }
        }
        List<Register> registers = new ArrayList<>();
        rest.forEach((name, value) -> registers.add(
                new Register(name, -1, name.endsWith("]") ? Register.Role.VECTOR : Register.Role.PRESERVED, value)));
        registers.addAll(general);
        return state(architecture, id, threadPointer, -1, registers, ABSENT);
    }

    private static List<Register> general(Architecture architecture, MemorySegment bytes, boolean inContext) {
        int wordSize = architecture.wordSize();
        List<Register> registers = new ArrayList<>();
        for (RegisterLayout.Slot slot : RegisterLayout.of(architecture).slots()) {
            long value = Memory.word(bytes, (long) (inContext ? slot.inContext() : slot.inSet()) * wordSize, wordSize);
            registers.add(new Register(slot.name(), slot.dwarfNumber(), slot.role(), value));
        }
        return registers;
    }

    private static ThreadState state(
            Architecture architecture,
            int id,
            long threadPointer,
            int call,
            List<Register> registers,
            MemorySegment vectors) {
        long programCounter = registers.getLast().value();
        long stackPointer = registers.get(registers.size() - 2).value();
        registers.addAll(VectorRegisters.of(architecture, vectors));
        boolean awaitsSignal = call == (architecture == Architecture.I386 ? I386_SIGSUSPEND : X86_64_SIGSUSPEND);
        return new ThreadState(
                id, programCounter, stackPointer, threadPointer, call >= 0, awaitsSignal, List.copyOf(registers));
    }

    private static long threadPointer(
            Architecture architecture, MemorySegment general, Map<Integer, MemorySegment> sets) {
        return switch (architecture) {
            case X86_64 -> Memory.word(general, FS_BASE, 8);
            case I386 -> segmentBase(sets.getOrDefault(I386_TLS, ABSENT), Fields.unsigned16(general, GS));
            case AARCH64 -> {
                MemorySegment tls = sets.getOrDefault(ARM_TLS, ABSENT);
                yield tls.byteSize() < 8 ? 0 : Memory.word(tls, 0, 8);
            }
        };
    }

    private static long segmentBase(MemorySegment descriptors, int selector) {
        for (long at = 0; at + USER_DESCRIPTOR_SIZE <= descriptors.byteSize(); at += USER_DESCRIPTOR_SIZE) {
            if (Fields.signed32(descriptors, at) == selector >> 3) {
                return Fields.unsigned32(descriptors, at + 4);
            }
        }
        return 0;
    }

    /** Where a general register lies in its set, in bytes. */
    public static int offsetOf(Architecture architecture, String name) {
        for (RegisterLayout.Slot slot : RegisterLayout.of(architecture).slots()) {
            if (slot.name().equals(name)) {
                return slot.inSet() * architecture.wordSize();
            }
        }
        throw new IllegalArgumentException(architecture.label() + " has no register " + name);
    }
}
