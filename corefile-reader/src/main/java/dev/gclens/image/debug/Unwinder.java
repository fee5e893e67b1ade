package dev.gclens.image.debug;

import dev.gclens.image.Architecture;
import dev.gclens.image.CallStack;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.dwarf.Operation;
import dev.gclens.image.debug.dwarf.UnwindRule;
import dev.gclens.image.thread.SignalFrame;
import dev.gclens.image.thread.SignalFrames;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Walks a stack by the rules in the modules' call frame information. A rule is asked for once per address, so a
 * thousand threads that wait in the same place cost as much as one.
 */
final class Unwinder {
    private static final int MAX_FRAMES = 100_000;
    private static final int MAX_SIGNALS = 16;
    private static final int REGISTERS = 33;

    /** The x86 number of the program counter, which CFI for a procedure linkage table reads. */
    private static final int X86_64_PROGRAM_COUNTER = 16;

    /** Takes off the signature that aarch64 may put on a return address. */
    private static final long ADDRESS_BITS = (1L << 48) - 1;

    private final ProcessImage image;

    private final LongFunction<UnwindRule> rules;
    private final Map<Long, UnwindRule> known = new HashMap<>();

    /**
     * A frame as the processor sees it.
     *
     * @param code an address in the instruction that is running: for a caller, the call and not the one after it
     * @param frameAddress the caller's stack pointer, or 0 if unknown
     * @param lowestSave the lowest address at which this frame saved a register or its return address
     */
    record Activation(long code, Range extent, List<Piece> registers, long frameAddress, long lowestSave) {}

    /** Where unwinding has got to. Code that was {@code interrupted} is not at a call. */
    private record Position(long counter, long stackPointer, List<Piece> registers, boolean interrupted) {}

    Unwinder(ProcessImage image, LongFunction<UnwindRule> rules) {
        this.image = image;

        this.rules = rules;
    }

    /** Innermost first. It ends early at code that has no rule. */
    List<Activation> unwind(ThreadState thread) {
        return unwind(thread, image.memory(), MAX_FRAMES);
    }

    /** It also ends where the copy does. */
    List<Long> unwind(CallStack.Copied stack, int maxFrames) {
        List<Mapping> copy = stack.bytes().byteSize() == 0
                ? List.of()
                : List.of(Mapping.anonymous(stack.thread().stackPointer(), stack.bytes()));
        return unwind(stack.thread(), new Memory(image.memory().wordSize(), copy), maxFrames).stream()
                .map(Activation::code)
                .toList();
    }

    private List<Activation> unwind(ThreadState thread, Memory memory, int maxFrames) {
        BitSet preserved = new BitSet();
        for (Register register : thread.registers()) {
            if (register.role() == Register.Role.PRESERVED && register.dwarfNumber() >= 0) {
                preserved.set(register.dwarfNumber());
            }
        }
        List<Activation> activations = new ArrayList<>();
        int signals = 0;
        for (Position at = stoppedAt(thread, true); at != null && activations.size() < maxFrames; ) {
            long code = at.interrupted() ? at.counter() : at.counter() - 1;
            UnwindRule rule = at.interrupted() && !isCode(code) ? onEntry() : known.computeIfAbsent(code, rules::apply);
            long frameAddress = new Evaluator(memory, 0, at.registers(), 0, 0, 0).address(rule.frameAddress());
            List<Piece> callers =
                    callersRegisters(at, rule, new Evaluator(memory, 0, at.registers(), frameAddress, 0, 0), preserved);
            long low =
                    at.stackPointer() - (at.interrupted() ? image.architecture().redZone() : 0);
            boolean advances =
                    frameAddress > at.stackPointer() || (at.interrupted() && frameAddress == at.stackPointer());
            // A handler may run on a stack of its own, so a signal frame's two ends need not belong together.
            Range extent = new Range(low, advances && isOneStack(at.stackPointer(), frameAddress) ? frameAddress : low);
            activations.add(new Activation(code, extent, at.registers(), frameAddress, lowestSave(callers, extent)));
            long counter = Integer.compareUnsigned(rule.returnRegister(), REGISTERS) < 0
                    ? callers.get(rule.returnRegister()).word(memory).orElse(0) & ADDRESS_BITS
                    : 0;
            if (frameAddress == 0) {
                at = signals++ < MAX_SIGNALS && memory.equals(image.memory())
                        ? beyondSignal(thread, at.stackPointer())
                        : null;
            } else if (rule.signalFrame() || (advances && counter != 0)) {
                at = position(counter, frameAddress, callers, rule.signalFrame());
            } else {
                at = null;
            }
        }
        return activations;
    }

    /** The registers of a state that a signal frame saved are no longer the thread's own. */
    private Position stoppedAt(ThreadState state, boolean isCurrent) {
        List<Piece> registers = new ArrayList<>(Collections.nCopies(REGISTERS, new Piece.Lost(0)));
        for (Register register : state.registers()) {
            int number = register.dwarfNumber();
            if (number >= 0 && number < REGISTERS && register.role() != Register.Role.VECTOR) {
                long value = register.value();
                registers.set(
                        number, isCurrent ? new Piece.InRegister(0, number, value) : new Piece.Computed(0, value));
            }
        }
        return position(state.programCounter(), state.stackPointer(), registers, true);
    }

    private Position position(long counter, long stackPointer, List<Piece> registers, boolean interrupted) {
        registers.set(stackRegister(), new Piece.Computed(0, stackPointer));
        if (image.architecture() == Architecture.X86_64) {
            registers.set(X86_64_PROGRAM_COUNTER, new Piece.Computed(0, counter));
        }
        return new Position(counter, stackPointer, registers, interrupted);
    }

    private List<Piece> callersRegisters(Position at, UnwindRule rule, Evaluator evaluator, BitSet preserved) {
        List<Piece> callers = new ArrayList<>(REGISTERS);
        for (int number = 0; number < REGISTERS; number++) {
            List<Operation> saved =
                    number < rule.registers().size() ? rule.registers().get(number) : List.of();
            // A leaf function on aarch64 leaves its return address in the link register.
            boolean kept =
                    preserved.get(number) || (at.interrupted() && number == rule.returnRegister() && hasLinkRegister());
            callers.add(saved.isEmpty() && kept ? at.registers().get(number) : evaluator.place(saved));
        }
        return callers;
    }

    private static long lowestSave(List<Piece> callers, Range extent) {
        long lowest = extent.end();
        for (Piece register : callers) {
            if (register instanceof Piece.InMemory slot && extent.contains(slot.address())) {
                lowest = Math.min(lowest, slot.address());
            }
        }
        return lowest;
    }

    /** Outside x86-64, the code that a handler returns to has no rule, but the stack then begins with its frame. */
    private @Nullable Position beyondSignal(ThreadState thread, long stackPointer) {
        for (SignalFrame frame : SignalFrames.of(image, thread)) {
            if (frame.range().contains(stackPointer)) {
                return stoppedAt(frame.interrupted(), false);
            }
        }
        return null;
    }

    private boolean isOneStack(long low, long high) {
        Mapping mapping = image.memory().mappingAt(low);
        return mapping != null && high <= mapping.end();
    }

    private boolean isCode(long address) {
        Mapping mapping = image.memory().mappingAt(address);
        return (mapping != null && mapping.executable())
                || image.moduleAt(address).isPresent();
    }

    /** After a call through a bad pointer, the frame is as the call left it. */
    private UnwindRule onEntry() {
        int based = 0x70 + stackRegister();
        if (hasLinkRegister()) {
            return new UnwindRule(List.of(new Operation(based, 0, 0)), List.of(), 30, false);
        }
        int returnRegister = image.architecture() == Architecture.X86_64 ? X86_64_PROGRAM_COUNTER : 8;
        List<List<Operation>> registers = new ArrayList<>(Collections.nCopies(returnRegister, List.of()));
        registers.add(List.of(new Operation(based, 0, 0)));
        return new UnwindRule(
                List.of(new Operation(based, image.memory().wordSize(), 0)), registers, returnRegister, false);
    }

    private boolean hasLinkRegister() {
        return image.architecture() == Architecture.AARCH64;
    }

    private int stackRegister() {
        return switch (image.architecture()) {
            case X86_64 -> 7;
            case AARCH64 -> 31;
            case I386 -> 4;
        };
    }
}
