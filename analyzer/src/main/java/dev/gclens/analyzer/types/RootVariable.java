package dev.gclens.analyzer.types;

import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.image.debug.Variable;
import dev.gclens.image.debug.dwarf.SourceLine;
import dev.gclens.image.debug.dwarf.VariableEntry;

/** A variable from which types are carried, at the address that the {@link Store} has given it. */
record RootVariable(Origin.Kind kind, Variable variable, long address) {
    Region region() {
        boolean assigned = variable.state() == VariableEntry.State.ASSIGNED;
        return Region.single(address, address + variable.type().size(), variable.type(), Region.Shape.VALUE, assigned);
    }

    Origin origin() {
        SourceLine line = variable.line().get();
        SourceLine declaration = variable.declaration().get();
        return new Origin(
                kind,
                variable.name(),
                variable.type().name(),
                variable.threadId(),
                kind == Origin.Kind.LOCAL ? variable.function() : "",
                SourceLocation.of(line.file(), line.line()),
                SourceLocation.of(declaration.file(), declaration.line()),
                variable.module());
    }
}
