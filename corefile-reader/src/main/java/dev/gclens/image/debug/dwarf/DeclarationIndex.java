package dev.gclens.image.debug.dwarf;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The static variables and named types of one file, found in one pass over the top of each unit. */
final class DeclarationIndex {
    private static final int DEEPEST_NESTING = 32;

    /** The C++ library's headers make up most of a unit, and define none of the program's variables. */
    private static final Set<String> LIBRARY_NAMESPACES = Set.of("std", "__gnu_cxx");

    private final Handles handles;
    private final List<VariableEntry> variables = new ArrayList<>();
    private final Map<String, Die> types = new HashMap<>();
    private final Set<String> ambiguousTypes = new HashSet<>();
    private final Map<Long, String> qualifiedNames = new HashMap<>();
    private final Map<Long, Die> firstCopies = new HashMap<>();
    private final Set<Long> readUnits = new HashSet<>();
    private long entriesRead;

    DeclarationIndex(Handles handles) {
        this.handles = handles;
    }

    /** Reads whole units, in the order given, until {@code budget} entries have been seen. */
    GlobalsEntry read(List<Die> units, long budget) {
        boolean complete = true;
        for (Die unit : units) {
            if (entriesRead >= budget) {
                complete &= readUnits.contains(unit.identity());
            } else if (readUnits.add(unit.identity())) {
                read(unit, Language.of(unit), "", "", 0);
            }
        }
        return new GlobalsEntry(variables, readUnits.size(), complete);
    }

    /** The definition of the type with this qualified name, unless units disagree on it. */
    @Nullable
    Die typeNamed(String name) {
        return ambiguousTypes.contains(name) ? null : types.get(name);
    }

    /**
     * Each unit that includes a header repeats its types. Using one copy spares reading all that the others lead to.
     */
    Die firstCopy(Die type) {
        return firstCopies.getOrDefault(type.identity(), type);
    }

    String qualifiedName(Die type) {
        String known = qualifiedNames.get(type.identity());
        if (known != null) {
            return known;
        }
        StringBuilder name = new StringBuilder(type.name());
        Die parent = type.reference(Attribute.ZIG_PARENT);
        for (int depth = 0; parent != null && depth < DEEPEST_NESTING; depth++) {
            name.insert(0, parent.name() + ".");
            parent = parent.reference(Attribute.ZIG_PARENT);
        }
        return name.toString();
    }

    private void read(Die scope, Language language, String namespace, String function, int depth) {
        if (depth > DEEPEST_NESTING) {
            return;
        }
        for (Die entry : scope.children()) {
            entriesRead++;
            switch (entry.tag()) {
                case Tag.VARIABLE -> addVariable(entry, function);
                case Tag.MODULE, Tag.BLOCK -> read(entry, language, namespace, function, depth + 1);
                case Tag.FUNCTION -> {
                    if (language != Language.ZIG && !entry.has(Attribute.DECLARATION)) {
                        read(entry, language, namespace, entry.name(), depth + 1);
                    }
                }
                case Tag.NAMESPACE -> {
                    String name = entry.has(Attribute.NAME) ? entry.name() : "(anonymous namespace)";
                    if (!LIBRARY_NAMESPACES.contains(name)) {
                        read(entry, language, namespace + name + "::", function, depth + 1);
                    }
                }
                case Tag.STRUCTURE, Tag.CLASS, Tag.UNION -> addType(entry, namespace);
                case Tag.BASE, Tag.POINTER, Tag.ENUMERATION, Tag.ARRAY -> {
                    // The arguments of a Zig generic are known by name only, and may be of any kind.
                    if (language == Language.ZIG) {
                        addType(entry, namespace);
                    }
                }
                default -> {}
            }
        }
    }

    private void addVariable(Die variable, String function) {
        List<Operation> location = variable.expression(Attribute.LOCATION, 0);
        // On aarch64, GCC gives a thread-local variable no location, and leaves it to be found by its symbol.
        boolean unplaced = function.isEmpty()
                && !variable.has(Attribute.LOCATION)
                && !variable.has(Attribute.DECLARATION)
                && !variable.has(Attribute.CONSTANT_VALUE);
        if (unplaced || isStatic(location)) {
            int type = handles.of(variable.reference(Attribute.TYPE));
            variables.add(new VariableEntry(
                    handles.of(variable), variable.name(), function, type, location, VariableEntry.State.ASSIGNED));
        }
    }

    /** Whether a variable lies in a module's data or thread-local storage. */
    static boolean isStatic(List<Operation> location) {
        for (Operation operation : location) {
            if (operation.isThreadLocal()) {
                return true;
            }
        }
        return !location.isEmpty()
                && location.getFirst().code() == Operation.ADDRESS
                && location.getLast().code() != Operation.STACK_VALUE;
    }

    private void addType(Die type, String namespace) {
        if (!type.has(Attribute.NAME) || type.has(Attribute.DECLARATION)) {
            return;
        }
        String name = namespace + qualifiedName(type);
        if (!namespace.isEmpty()) {
            qualifiedNames.put(type.identity(), name);
        }
        Die first = types.putIfAbsent(name, type);
        if (first != null && isSameDeclaration(first, type)) {
            firstCopies.put(type.identity(), first);
        } else if (first != null) {
            ambiguousTypes.add(name);
        }
    }

    private static boolean isSameDeclaration(Die one, Die other) {
        return one.number(Attribute.BYTE_SIZE, 0) == other.number(Attribute.BYTE_SIZE, 0)
                && one.number(Attribute.DECLARATION_LINE, 0) == other.number(Attribute.DECLARATION_LINE, 0);
    }
}
