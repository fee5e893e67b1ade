package dev.gclens.image.debug;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.image.debug.dwarf.Language;
import dev.gclens.image.debug.dwarf.ScopeEntry;
import dev.gclens.image.debug.dwarf.SourceLine;
import dev.gclens.image.debug.dwarf.TypeEntry;
import dev.gclens.image.debug.dwarf.TypeKind;
import dev.gclens.image.debug.dwarf.VariableEntry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A module that has debug information, and what has been read of it. */
final class DebugModule {
    private static final int MOST_AHEAD = 256;

    private final DwarfProcess dwarf;
    private final LoadedModule module;
    private final String file;
    private final Map<Integer, Type> types = new HashMap<>();
    private final Map<Integer, SourceLine> declarations = new HashMap<>();
    private final Map<String, Integer> typeIds = new HashMap<>();
    private final Map<Long, ScopeEntry> scopes = new HashMap<>();
    private final Map<Integer, TypeEntry> entries = new HashMap<>();
    private int nextInOrder;
    private int streak;

    DebugModule(DwarfProcess dwarf, LoadedModule module, String file) {
        this.dwarf = dwarf;
        this.module = module;
        this.file = file;
    }

    static @Nullable DebugModule of(LoadedModule module, List<DebugModule> all) {
        for (DebugModule candidate : all) {
            if (candidate.module.bias() == module.bias()
                    && candidate.module.path().equals(module.path())) {
                return candidate;
            }
        }
        return null;
    }

    LoadedModule module() {
        return module;
    }

    String file() {
        return file;
    }

    ScopeEntry scopeAt(long address) {
        return scopes.computeIfAbsent(address, _ -> dwarf.scope(file, address - module.bias()));
    }

    Type classOf(long code) {
        return type(dwarf.classOf(file, code - module.bias()));
    }

    SourceLine declaration(VariableEntry variable) {
        return declarations.computeIfAbsent(variable.id(), id -> dwarf.declaration(file, id));
    }

    Type type(int id) {
        return types.computeIfAbsent(id, _ -> new Type(this, () -> entry(id)));
    }

    /** Each question costs two switches of process, so while types are wanted in the order of their ids, it asks ahead. */
    private TypeEntry entry(int id) {
        if (id != 0 && !entries.containsKey(id)) {
            streak = id == nextInOrder ? streak + 1 : 0;
            nextInOrder = id;
            for (TypeEntry entry : dwarf.types(file, id, Math.clamp(streak, 1, MOST_AHEAD))) {
                entries.put(nextInOrder++, entry);
            }
        }
        return entries.getOrDefault(id, TypeEntry.VOID);
    }

    Optional<Type> typeNamed(String name) {
        int id = typeIds.computeIfAbsent(name, _ -> dwarf.typeNamed(file, name));
        return id == 0 ? Optional.empty() : Optional.of(type(id));
    }

    /** Like {@link #typeNamed}, but makes up a Zig pointer type that optimised code has left undescribed. */
    Optional<Type> zigTypeNamed(String name, int wordSize) {
        Optional<Type> described = typeNamed(name);
        int star = name.startsWith("?*") ? 1 : name.startsWith("*") ? 0 : -1;
        if (described.isPresent() || star < 0) {
            return described;
        }
        int target = dwarf.typeNamed(file, name.substring(star + 1).replace("const ", ""));
        TypeEntry pointer = new TypeEntry(TypeKind.POINTER, Language.ZIG, name, name, wordSize, target, List.of());
        return Optional.of(new Type(this, () -> pointer));
    }
}
