package dev.gclens.image.debug;

import dev.gclens.image.CallStack;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import dev.gclens.image.debug.dwarf.GlobalsEntry;
import dev.gclens.image.debug.dwarf.ScopeEntry;
import dev.gclens.image.symbol.Symbols;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the debug information of a process's own modules says of it. For one thread at a time, except that any may
 * call {@link #prefetch}.
 */
public final class DebugInfo implements AutoCloseable {
    private final ProcessImage image;
    private final Symbols symbols;
    private final ImageOptions options;
    private final DwarfProcess dwarf;
    private final boolean ownsDwarf;
    private final Set<String> unreadable = new LinkedHashSet<>();
    private final List<String> remarks = new ArrayList<>();
    private final Map<Integer, List<Frame>> frames = new HashMap<>();
    private @Nullable List<DebugModule> modules;
    private @Nullable CallStacks stacks;

    private DebugInfo(ProcessImage image, Symbols symbols, ImageOptions options, @Nullable DwarfProcess shared) {
        this.dwarf = shared == null ? new DwarfProcess() : shared;
        this.ownsDwarf = shared == null;
        this.image = image;
        this.symbols = symbols;
        this.options = options;
    }

    /** Reads nothing yet. */
    public static DebugInfo of(ProcessImage image, Symbols symbols, ImageOptions options) {
        return new DebugInfo(image, symbols, options, null);
    }

    /** For one of many snapshots, which are read one after another. The caller closes {@code dwarf}. */
    public static DebugInfo of(ProcessImage image, Symbols symbols, ImageOptions options, DwarfProcess dwarf) {
        dwarf.refresh();
        return new DebugInfo(image, symbols, options, dwarf);
    }

    /** As if no module had debug information. Stacks can still be unwound, by {@code dwarf} if there is one. */
    public static DebugInfo none(ProcessImage image, Symbols symbols, @Nullable DwarfProcess dwarf) {
        DebugInfo none = new DebugInfo(image, symbols, ImageOptions.DEFAULTS, dwarf);
        none.modules = List.of();
        return none;
    }

    public ProcessImage image() {
        return image;
    }

    public Symbols symbols() {
        return symbols;
    }

    /** Gets libdw ready in the background, if there is anything for it to read. */
    public void prefetch() {
        if (isAvailable()) {
            dwarf.start();
        }
    }

    /** Whether any of the program's own modules has debug information. */
    public boolean isAvailable() {
        return !modules().isEmpty();
    }

    public boolean describes(LoadedModule module) {
        return DebugModule.of(module, modules()) != null;
    }

    /** The calls that an instruction is part of, the inlined ones first. Empty if its module has no debug information. */
    public List<ScopeEntry.Call> callsAt(long code) {
        return image.moduleAt(code)
                .map(module -> DebugModule.of(module, modules()))
                .map(module -> module.scopeAt(code).calls())
                .orElse(List.of());
    }

    /** An address in each frame, innermost first. This needs no debug information. */
    public List<Long> unwind(CallStack calls, int maxFrames) {
        return switch (calls) {
            case CallStack.Unwound(List<Long> code) -> code.subList(0, Math.min(maxFrames, code.size()));
            case CallStack.Copied copy -> stacks().unwind(copy, maxFrames);
        };
    }

    /** Innermost first. Empty if there is no debug information at all. */
    public List<Frame> frames(ThreadState thread) {
        return isAvailable() ? frames.computeIfAbsent(thread.id(), _ -> stacks().of(thread)) : List.of();
    }

    /**
     * Reads about {@code budget} entries of each module, starting with the units whose frames have been asked for.
     * Types that are declared in one unit and defined in another are known only after this.
     */
    public Globals globals(long budget) {
        List<Variable> statics = new ArrayList<>();
        List<Variable> threadLocals = new ArrayList<>();
        boolean complete = true;
        for (DebugModule module : modules()) {
            GlobalsEntry globals = dwarf.globals(module.file(), budget);
            complete &= globals.complete();
            if (globals.units() == 0 && dwarf.failureOn(module.file()).isEmpty()) {
                unreadable.add("libdw cannot read the debug information in " + module.file()
                        + ", so its names come from symbols alone: if it is damaged, build it again.");
            }
            StaticVariables variables = new StaticVariables(image, symbols, module, globals.variables());
            statics.addAll(variables.shared());
            threadLocals.addAll(variables.threadLocal());
        }
        return new Globals(statics, threadLocals, complete);
    }

    /** The class whose member function is at an address. */
    public Optional<Type> classOf(long code) {
        return image.moduleAt(code)
                .map(module -> DebugModule.of(module, modules()))
                .map(module -> module.classOf(code));
    }

    /** The struct or class with this qualified name. */
    public Optional<Type> typeNamed(String name) {
        for (DebugModule module : modules()) {
            Optional<Type> type = module.typeNamed(name);
            if (type.isPresent()) {
                return type;
            }
        }
        return Optional.empty();
    }

    /** Sentences on what was refused or could not be read so far, each with its remedy. */
    public synchronized List<String> remarks() {
        List<String> all = new ArrayList<>(remarks);
        all.addAll(failures());
        return all;
    }

    /** Those of the {@link #remarks} that say that a module has debug information which could not be read. */
    public synchronized List<String> failures() {
        Set<String> all = new LinkedHashSet<>(unreadable);
        for (DebugModule module : modules()) {
            dwarf.failureOn(module.file()).ifPresent(all::add);
        }
        return List.copyOf(all);
    }

    @Override
    public void close() {
        if (ownsDwarf) {
            dwarf.close();
        }
    }

    private CallStacks stacks() {
        if (stacks == null) {
            stacks = new CallStacks(image, symbols, dwarf, modules());
        }
        return stacks;
    }

    private synchronized void remark(String sentence) {
        if (!remarks.contains(sentence)) {
            remarks.add(sentence);
        }
    }

    private synchronized List<DebugModule> modules() {
        if (modules == null) {
            modules = new ArrayList<>();
            DebugFiles files = new DebugFiles(options, image.arena(), remarks);
            for (LoadedModule module : image.modules()) {
                String file = DebugFiles.isWanted(module) ? find(module, files) : "";
                if (!file.isEmpty()) {
                    modules.add(new DebugModule(dwarf, module, file));
                }
            }
        }
        return modules;
    }

    private String find(LoadedModule module, DebugFiles files) {
        Optional<Path> local = files.find(module);
        if (local.isPresent() || !options.debuginfod() || module.buildId().isEmpty()) {
            return local.map(Path::toString).orElse("");
        }
        String fetched = dwarf.fetch(module.name(), module.buildId());
        if (!fetched.isEmpty() && files.isOf(Path.of(fetched), module)) {
            return fetched;
        }
        remark("No debuginfod server had the debug information of " + module.name()
                + ": check DEBUGINFOD_URLS, and that elfutils' libdebuginfod is installed.");
        return "";
    }
}
