package dev.gclens.image.symbol;

import dev.gclens.image.Addresses;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;

/** The symbols of a process. A module's table is read when it is first needed. Safe for use by several threads. */
public final class Symbols {
    private static final String VTABLE = "_ZTV";
    private static final int LONGEST_FUNCTION = 2048;
    private static final int STUB = 12;
    private static final int LONGEST_WRAPPER = 32;
    private static final int LONGEST_CLASS_NAME = 1024;

    private final ProcessImage image;
    private final IdentityHashMap<LoadedModule, ModuleSymbols> modules = new IdentityHashMap<>();

    private Symbols(ProcessImage image) {
        this.image = image;
    }

    public static Symbols of(ProcessImage image) {
        return new Symbols(image);
    }

    /** The function or variable that covers an address. */
    public Optional<Symbol> at(long address) {
        return image.moduleAt(address).flatMap(module -> of(module).at(address));
    }

    /** The code of the function that covers an address, which a stripped module's unwinding tables show too. */
    public Optional<Range> functionAt(long address) {
        return image.isCode(address)
                ? image.moduleAt(address).flatMap(module -> of(module).functionAt(address))
                : Optional.empty();
    }

    /** By address, what a module's file puts into some of its variables, if these are pointers into it. Zeros are left out. */
    public Map<Long, Long> initialPointers(LoadedModule module, RangeSet variables) {
        return of(module).initialPointers(variables);
    }

    public OptionalLong addressOf(String name) {
        return named(name).map(symbol -> OptionalLong.of(symbol.start())).orElse(OptionalLong.empty());
    }

    /** The executable is asked first: where it has a copy of a library's variable, that is the one in use. */
    public Optional<Symbol> named(String name) {
        return named(name, image.modules());
    }

    /** Quicker, in a process with many libraries, for a name that none of them may have. */
    public Optional<Symbol> named(String name, List<LoadedModule> among) {
        for (LoadedModule module : among) {
            Optional<Symbol> found = of(module).named(name);
            if (found.isPresent()) {
                return found;
            }
        }
        return Optional.empty();
    }

    /** The addresses that a function's code mentions, among much noise. Empty if the snapshot lacks it or its name. */
    public Set<Long> mentionedBy(String function) {
        return named(function)
                .map(symbol -> CodeReferences.in(
                        image, Range.ofLength(symbol.start(), Math.min(symbol.size(), LONGEST_FUNCTION))))
                .orElse(Set.of());
    }

    /** The addresses that some code mentions or, if it is only a few instructions, that the functions which it calls do. */
    public Set<Long> mentionedThrough(Range code) {
        Set<Long> mentioned = CodeReferences.in(image, code);
        if (code.length() <= LONGEST_WRAPPER) {
            for (long address : List.copyOf(mentioned)) {
                functionAt(address)
                        .filter(callee -> callee.start() == address)
                        .ifPresent(callee -> mentioned.addAll(CodeReferences.in(image, callee)));
            }
        }
        return mentioned;
    }

    /** Whether the function at an address calls one with a given name itself, directly or through the loader's tables. */
    public boolean calls(long function, String callee) {
        List<Long> pointers = image.moduleAt(function)
                .map(module -> of(module).importsOf(callee))
                .orElse(List.of());
        for (long address :
                functionAt(function).map(code -> CodeReferences.in(image, code)).orElse(Set.of())) {
            boolean isNamed = at(address)
                    .filter(symbol -> symbol.start() == address && symbol.name().equals(callee))
                    .isPresent();
            if (isNamed
                    || pointers.contains(address)
                    || (image.isCode(address)
                            && CodeReferences.in(image, Range.ofLength(address, STUB)).stream()
                                    .anyMatch(pointers::contains))) {
                return true;
            }
        }
        return false;
    }

    /** Whether a module imports a function, or has it linked in. */
    public boolean links(LoadedModule module, String function) {
        return !of(module).importsOf(function).isEmpty()
                || named(function, List.of(module)).isPresent();
    }

    /** The functions and variables of a module whose names pass a test. */
    public List<Symbol> all(LoadedModule module, Predicate<String> name) {
        return of(module).all(name);
    }

    /** The pointers through which a module calls a function, as far as the loader has filled them in. */
    public List<Long> pointersTo(String function, LoadedModule module) {
        return of(module).pointersTo(function);
    }

    /** As in {@code table+0x18}, or else {@code libgc.so.1+0x2f10}, or else the bare address. */
    public String describe(long address) {
        Optional<Symbol> symbol = at(address);
        if (symbol.isPresent()) {
            long offset = address - symbol.get().start();
            return Addresses.withOffset(symbol.get().displayName(), offset);
        }
        return image.moduleAt(address)
                .map(module -> module.name() + "+" + Addresses.hex(address - module.bias()))
                .orElse(Addresses.hex(address));
    }

    /** The thread-local variable that covers an address, placed where this thread has it. */
    public Optional<Symbol> threadLocalAt(ThreadState thread, long address) {
        for (LoadedModule module : image.modules()) {
            if (threadLocalBlock(thread, module)
                    .filter(block -> block.contains(address))
                    .isPresent()) {
                return threadLocals(thread, module).stream()
                        .filter(symbol -> symbol.range().contains(address))
                        .findFirst();
            }
        }
        return Optional.empty();
    }

    /** A module's thread-local variables, placed where this thread has them. */
    public List<Symbol> threadLocals(ThreadState thread, LoadedModule module) {
        return of(module).threadLocals(thread);
    }

    /** Where a thread keeps a module's thread-local variables, if it has any and the module's file is at hand. */
    public Optional<Range> threadLocalBlock(ThreadState thread, LoadedModule module) {
        return of(module).threadLocalBlock(thread);
    }

    /** The C++ class of an object whose first word is {@code vtablePointer}. */
    public Optional<String> classOf(long vtablePointer) {
        int word = image.memory().wordSize();
        // An object points past the table's two words of heading, so possibly to its very end.
        Optional<String> table = at(vtablePointer - word).map(Symbol::name);
        Optional<String> mangled = table.isPresent()
                ? table.filter(name -> name.startsWith(VTABLE)).map(name -> name.substring(VTABLE.length()))
                : image.moduleAt(vtablePointer).flatMap(_ -> runTimeName(vtablePointer));
        return mangled.map(name -> Demangler.demangle(VTABLE + name))
                .filter(name -> name.startsWith("vtable for "))
                .map(name -> name.substring("vtable for ".length()));
    }

    /** A stripped program still has its type information, which is itself an object of one of the runtime's classes. */
    private Optional<String> runTimeName(long vtablePointer) {
        Memory memory = image.memory();
        long information = memory.wordOr(vtablePointer - memory.wordSize(), 0);
        boolean isTypeInformation = at(memory.wordOr(information, 0))
                .filter(symbol -> symbol.name().startsWith(VTABLE + "N10__cxxabiv1"))
                .isPresent();
        if (!isTypeInformation) {
            return Optional.empty();
        }
        // GCC puts an asterisk before the name of a class that is local to its file.
        return memory.text(memory.wordOr(information + memory.wordSize(), 0), LONGEST_CLASS_NAME)
                .map(name -> name.startsWith("*") ? name.substring(1) : name);
    }

    private synchronized ModuleSymbols of(LoadedModule module) {
        return modules.computeIfAbsent(module, _ -> new ModuleSymbols(image, module));
    }
}
