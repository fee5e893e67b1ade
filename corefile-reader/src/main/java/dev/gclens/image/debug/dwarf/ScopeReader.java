package dev.gclens.image.debug.dwarf;

import dev.gclens.image.Range;
import dev.gclens.image.debug.dwarf.VariableEntry.State;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the function, the inlined calls and the variables at an address of one file's code. */
final class ScopeReader {
    private static final int DEEPEST_NESTING = 256;

    private final DwarfFile file;
    private final SourceLines lines;
    private final Handles handles;
    private final Map<Long, Die> visitedUnits = new LinkedHashMap<>();
    private final TreeMap<Long, Die> functionByStart = new TreeMap<>();

    ScopeReader(DwarfFile file, SourceLines lines, Handles handles) {
        this.file = file;
        this.lines = lines;
        this.handles = handles;
    }

    /** The units whose code has been asked about. */
    Collection<Die> visitedUnits() {
        return visitedUnits.values();
    }

    ScopeEntry read(long address) {
        Die function = functionAt(address);
        if (function == null) {
            return ScopeEntry.NONE;
        }
        boolean plain = isUnoptimisedC(function.unit().text(Attribute.PRODUCER))
                && function.children().stream().noneMatch(entry -> entry.tag() == Tag.ELLIPSIS);
        List<Die> calls = new ArrayList<>(List.of(function));
        for (Die call = inlinedCallAt(function, address, 0); call != null; call = inlinedCallAt(call, address, 0)) {
            calls.add(call);
        }
        List<ScopeEntry.Call> entries = new ArrayList<>();
        SourceLine at = lines.at(function.unit(), address);
        int firstLine =
                lines.at(function.unit(), function.ranges().getFirst().start()).line();
        boolean inPrologue = calls.size() == 1 && firstLine != 0 && at.line() == firstLine;
        for (Die call : calls.reversed()) {
            Locals locals = new Locals(address, at.line(), plain, inPrologue, new ArrayList<>());
            collect(call, true, locals, 0);
            entries.add(new ScopeEntry.Call(call.name(), at, locals.found()));
            at = lines.of(call, Attribute.CALL_FILE, Attribute.CALL_LINE);
        }
        return new ScopeEntry(entries, function.expression(Attribute.FRAME_BASE, address), plain);
    }

    /** The entry that declares the function at an address as its member. Entries lie in the order of a walk of their tree. */
    @Nullable
    Die classOf(long address) {
        Die function = functionAt(address);
        for (int attribute : new int[] {Attribute.ABSTRACT_ORIGIN, Attribute.SPECIFICATION}) {
            function = function == null ? null : Objects.requireNonNullElse(function.reference(attribute), function);
        }
        long wanted = function == null ? 0 : function.identity();
        Die parent = null;
        Die entry = function == null ? null : function.unit();
        for (int depth = 0; entry != null && entry.identity() != wanted && depth < DEEPEST_NESTING; depth++) {
            parent = entry;
            entry = parent.children().stream()
                    .filter(child -> child.identity() <= wanted)
                    .reduce((_, later) -> later)
                    .orElse(null);
        }
        return entry == null ? null : parent;
    }

    /** GCC records its options. C++ keeps objects in unnamed temporaries even when it does not optimise. */
    private static boolean isUnoptimisedC(String producer) {
        int level = producer.lastIndexOf(" -O");
        return producer.startsWith("GNU C")
                && !producer.startsWith("GNU C++")
                && producer.contains(" -g")
                && (level < 0 || producer.startsWith(" -O0", level));
    }

    private @Nullable Die functionAt(long address) {
        Die unit = indexed(address) == null ? file.unitAt(address) : null;
        if (unit != null) {
            // Few functions are nested in others or in classes, so those are searched only when the rest fails.
            if (visitedUnits.putIfAbsent(unit.identity(), unit) == null) {
                index(unit, false, 0);
            }
            if (indexed(address) == null) {
                index(unit, true, 0);
            }
        }
        return indexed(address);
    }

    private @Nullable Die indexed(long address) {
        Map.Entry<Long, Die> below = functionByStart.floorEntry(address);
        return below != null && below.getValue().covers(address) ? below.getValue() : null;
    }

    private void index(Die scope, boolean everywhere, int depth) {
        for (Die entry : scope.children()) {
            int tag = entry.tag();
            if (tag == Tag.FUNCTION) {
                for (Range range : entry.ranges()) {
                    if (!range.isEmpty()) {
                        functionByStart.put(range.start(), entry);
                    }
                }
            }
            if ((everywhere || tag == Tag.MODULE || tag == Tag.NAMESPACE) && depth < DEEPEST_NESTING) {
                index(entry, everywhere, depth + 1);
            }
        }
    }

    private static @Nullable Die inlinedCallAt(Die scope, long address, int depth) {
        for (Die entry : scope.children()) {
            if (entry.tag() == Tag.INLINED_CALL && entry.covers(address)) {
                return entry;
            }
            if (entry.tag() == Tag.BLOCK && depth < DEEPEST_NESTING && entry.covers(address)) {
                return inlinedCallAt(entry, address, depth + 1);
            }
        }
        return null;
    }

    private record Locals(long address, int line, boolean plain, boolean inPrologue, List<VariableEntry> found) {}

    private void collect(Die scope, boolean inScope, Locals locals, int depth) {
        // Zig's own back end gives locals no line, but lists them in order: one after an unfinished block is unset.
        boolean passedAddress = false;
        for (Die entry : scope.children()) {
            int tag = entry.tag();
            if (tag == Tag.VARIABLE || tag == Tag.PARAMETER) {
                State state = inScope ? stateOf(entry, passedAddress, locals) : State.OUT_OF_SCOPE;
                List<Operation> location = entry.expression(Attribute.LOCATION, locals.address());
                if (!location.isEmpty() && !DeclarationIndex.isStatic(location)) {
                    int type = handles.of(entry.reference(Attribute.TYPE));
                    locals.found().add(new VariableEntry(handles.of(entry), entry.name(), "", type, location, state));
                }
            } else if (tag == Tag.BLOCK && depth < DEEPEST_NESTING) {
                boolean entered = inScope && entry.covers(locals.address());
                if (entered || locals.plain()) {
                    collect(entry, entered, locals, depth + 1);
                }
                for (Range range : entry.ranges()) {
                    passedAddress |= range.end() > locals.address();
                }
            }
        }
    }

    private static State stateOf(Die variable, boolean passedAddress, Locals locals) {
        long declared = variable.number(Attribute.DECLARATION_LINE, 0);
        if (variable.hasLocationList()) {
            return State.ASSIGNED;
        }
        if (variable.tag() == Tag.PARAMETER) {
            return locals.inPrologue() ? State.MAYBE_UNASSIGNED : State.ASSIGNED;
        }
        if (declared == 0 || locals.line() == 0) {
            return passedAddress || locals.inPrologue() ? State.MAYBE_UNASSIGNED : State.ASSIGNED;
        }
        if (declared > locals.line() && locals.plain()) {
            return State.OUT_OF_SCOPE;
        }
        return declared < locals.line() ? State.ASSIGNED : State.MAYBE_UNASSIGNED;
    }
}
