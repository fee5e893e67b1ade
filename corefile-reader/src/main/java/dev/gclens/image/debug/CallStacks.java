package dev.gclens.image.debug;

import dev.gclens.image.Addresses;
import dev.gclens.image.CallStack;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.image.debug.dwarf.ScopeEntry;
import dev.gclens.image.debug.dwarf.UnwindRule;
import dev.gclens.image.debug.dwarf.VariableEntry;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Puts names, lines and variables to the frames of each thread. */
final class CallStacks {
    private static final String VDSO = "[vdso]";
    private static final int STACK_ALIGNMENT = 16;

    private final ProcessImage image;
    private final Symbols symbols;
    private final DwarfProcess dwarf;
    private final List<DebugModule> debugModules;
    private final Unwinder unwinder;

    CallStacks(ProcessImage image, Symbols symbols, DwarfProcess dwarf, List<DebugModule> debugModules) {
        this.image = image;
        this.symbols = symbols;
        this.dwarf = dwarf;
        this.debugModules = debugModules;
        this.unwinder = new Unwinder(image, this::ruleAt);
    }

    List<Frame> of(ThreadState thread) {
        List<Frame> frames = new ArrayList<>();
        for (Unwinder.Activation activation : unwinder.unwind(thread)) {
            LoadedModule module = image.moduleAt(activation.code()).orElse(null);
            DebugModule debug = module == null ? null : DebugModule.of(module, debugModules);
            if (debug != null && !debug.scopeAt(activation.code()).calls().isEmpty()) {
                addCalls(thread, activation, debug, frames);
            } else {
                frames.add(new Frame(
                        thread.id(),
                        () -> symbolAt(activation.code()),
                        "",
                        0,
                        activation.extent(),
                        List.of(),
                        Range.EMPTY));
            }
        }
        return frames;
    }

    List<Long> unwind(CallStack.Copied stack, int maxFrames) {
        return unwinder.unwind(stack, maxFrames);
    }

    private String symbolAt(long code) {
        return symbols.at(code).map(Symbol::displayName).orElse("");
    }

    private void addCalls(ThreadState thread, Unwinder.Activation activation, DebugModule debug, List<Frame> frames) {
        ScopeEntry scope = debug.scopeAt(activation.code());
        String module = debug.module().name();
        Evaluator evaluator =
                evaluator(activation, debug, evaluator(activation, debug, 0).address(scope.frameBase()));
        for (ScopeEntry.Call call : scope.calls()) {
            List<Variable> variables = new ArrayList<>();
            for (VariableEntry entry : call.variables()) {
                variables.add(new Variable(
                        entry.name(),
                        debug.type(entry.type()),
                        evaluator.locate(entry.location()),
                        entry.state(),
                        thread.id(),
                        call.function(),
                        module,
                        call::at,
                        () -> debug.declaration(entry)));
            }
            frames.add(new Frame(
                    thread.id(),
                    call::function,
                    call.at().file(),
                    call.at().line(),
                    activation.extent(),
                    variables,
                    scope.plainFrame() ? plainSlots(activation, variables) : Range.EMPTY));
        }
    }

    private Evaluator evaluator(Unwinder.Activation activation, DebugModule debug, long frameBase) {
        return new Evaluator(
                image.memory(), debug.module().bias(), activation.registers(), activation.frameAddress(), frameBase, 0);
    }

    /** Saved registers lie above the variables; spilled values, arguments of calls and alloca's memory lie below. */
    private static Range plainSlots(Unwinder.Activation activation, List<Variable> variables) {
        long lowest = activation.lowestSave();
        for (Variable variable : variables) {
            if (variable.pieces().getFirst() instanceof Piece.InMemory slot) {
                lowest = Math.min(lowest, slot.address());
            }
        }
        return new Range(Addresses.alignDown(lowest, STACK_ALIGNMENT), activation.lowestSave());
    }

    private UnwindRule ruleAt(long address) {
        LoadedModule module = image.moduleAt(address).orElse(null);
        if (module == null) {
            return ruleInMemory(address);
        }
        Path file = module.file();
        UnwindRule rule = file == null ? UnwindRule.NONE : dwarf.unwindRule(file.toString(), address - module.bias());
        DebugModule debug = DebugModule.of(module, debugModules);
        return rule.frameAddress().isEmpty() && debug != null
                ? dwarf.unwindRule(debug.file(), address - module.bias())
                : rule;
    }

    /** The vDSO has no file, but the whole of it is in the snapshot. */
    private UnwindRule ruleInMemory(long address) {
        Mapping mapping = image.memory().mappingAt(address);
        if (mapping == null
                || mapping.bytes().byteSize() > DwarfProcess.LARGEST_IMAGE
                || !ElfFile.hasMagic(mapping.bytes())) {
            return UnwindRule.NONE;
        }
        dwarf.loadImage(VDSO, mapping.bytes().toArray(ValueLayout.JAVA_BYTE));
        return dwarf.unwindRule(VDSO, address - mapping.start());
    }
}
