package dev.gclens.image.debug;

import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.dwarf.Operation;
import dev.gclens.image.debug.dwarf.VariableEntry;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Places one module's global and thread-local variables in the process. */
record StaticVariables(ProcessImage image, Symbols symbols, DebugModule debug, List<VariableEntry> entries) {
    /** Constants cannot lead to the heap, and a variable that the linker dropped has an address of no meaning. */
    List<Variable> shared() {
        List<Variable> variables = new ArrayList<>();
        for (VariableEntry entry : entries) {
            List<Piece> pieces = locate(entry, 0);
            if (pieces.stream()
                    .anyMatch(piece -> piece instanceof Piece.InMemory place && isWritable(place.address()))) {
                variables.add(variable(entry, pieces, 0));
            }
        }
        return variables;
    }

    List<Variable> threadLocal() {
        List<VariableEntry> located = new ArrayList<>();
        Map<String, VariableEntry> unplaced = new HashMap<>();
        for (VariableEntry entry : entries) {
            if (entry.location().isEmpty()) {
                unplaced.put(entry.name(), entry);
            } else if (entry.location().stream().anyMatch(Operation::isThreadLocal)) {
                located.add(entry);
            }
        }
        List<Variable> variables = new ArrayList<>();
        for (ThreadState thread : image.threads()) {
            long block = symbols.threadLocalBlock(thread, debug.module())
                    .map(Range::start)
                    .orElse(0L);
            for (VariableEntry entry : located) {
                variables.add(variable(entry, locate(entry, block), thread.id()));
            }
            if (located.isEmpty()) {
                for (Symbol symbol : symbols.threadLocals(thread, debug.module())) {
                    VariableEntry entry = unplaced.get(symbol.name());
                    if (entry != null) {
                        variables.add(variable(entry, List.of(new Piece.InMemory(0, symbol.start())), thread.id()));
                    }
                }
            }
        }
        return variables;
    }

    private List<Piece> locate(VariableEntry entry, long threadLocalBlock) {
        return new Evaluator(image.memory(), debug.module().bias(), List.of(), 0, 0, threadLocalBlock)
                .locate(entry.location());
    }

    private Variable variable(VariableEntry entry, List<Piece> pieces, int threadId) {
        return new Variable(
                entry.name(),
                debug.type(entry.type()),
                pieces,
                entry.state(),
                threadId,
                entry.function(),
                debug.module().name(),
                () -> debug.declaration(entry),
                () -> debug.declaration(entry));
    }

    private boolean isWritable(long address) {
        for (Range data : debug.module().data()) {
            if (data.contains(address)) {
                return !debug.module().relro().contains(address);
            }
        }
        return false;
    }
}
