package dev.gclens.analyzer.types;

import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.debug.Frame;
import dev.gclens.image.debug.Globals;
import dev.gclens.image.debug.Variable;
import dev.gclens.image.debug.dwarf.VariableEntry;
import java.util.ArrayList;
import java.util.List;

/**
 * The variables of a process, in the order in which they get to name what they share: globals, thread-locals, and
 * then locals from the outermost frame, so that a list is called what its owner calls it and not {@code self}.
 *
 * @param complete false if some debug information was too large to read whole
 */
record RootVariables(List<RootVariable> all, boolean complete) {
    static RootVariables of(DebugInfo debug, Store store, Allocations allocations, long entryBudget) {
        List<Variable> locals = new ArrayList<>();
        if (debug.isAvailable()) {
            for (ThreadState thread : debug.image().threads()) {
                for (Frame frame : debug.frames(thread).reversed()) {
                    locals.addAll(frame.variables());
                }
            }
        }
        // After the frames, whose units are read first; before any type, which may be defined in another unit.
        Globals globals = debug.globals(entryBudget);
        List<RootVariable> all = new ArrayList<>();
        add(Origin.Kind.GLOBAL, globals.statics(), store, allocations, all);
        add(Origin.Kind.THREAD_LOCAL, globals.threadLocals(), store, allocations, all);
        add(Origin.Kind.LOCAL, locals, store, allocations, all);
        return new RootVariables(all, globals.complete());
    }

    private static void add(
            Origin.Kind kind,
            List<Variable> variables,
            Store store,
            Allocations allocations,
            List<RootVariable> roots) {
        for (Variable variable : variables) {
            if (variable.state() == VariableEntry.State.OUT_OF_SCOPE
                    || variable.name().isEmpty()
                    || allocations.isInternal(variable.function())
                    || (kind != Origin.Kind.LOCAL && allocations.isInternal(variable.name()))) {
                continue;
            }
            long size = variable.type().size();
            long address = size == 0 ? 0 : store.place(variable);
            if (Store.isMadeUp(address) || (address != 0 && store.memory().has(address, size))) {
                roots.add(new RootVariable(kind, variable, address));
            }
        }
    }
}
