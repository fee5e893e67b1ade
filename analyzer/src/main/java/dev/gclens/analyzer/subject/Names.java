package dev.gclens.analyzer.subject;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.types.Expression;
import dev.gclens.analyzer.types.Origin;
import dev.gclens.analyzer.types.StackSlot;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Addresses;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.ThreadState;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.image.symbol.Symbol;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what lies at an address, in the program's own words where it has any. It never shows memory's contents. */
public final class Names {
    /** Sizes above this vary from run to run with what a buffer holds. */
    public static final long STEADY_SIZE = 256;

    /** The {@link #anchor} of every stack word and register. */
    public static final String STACK = "stack";

    private final Subject subject;
    private final Map<Integer, Integer> threadNumbers = new HashMap<>();

    Names(Subject subject) {
        this.subject = subject;
        for (ThreadState thread : subject.image().threads()) {
            threadNumbers.put(thread.id(), threadNumbers.size() + 1);
        }
    }

    /** Threads are numbered from 1, the main thread first. */
    public String thread(int id) {
        return "thread " + threadNumbers.getOrDefault(id, id);
    }

    /** The object's type by debug information, vtable or tag, or an empty string. */
    public String type(int cell) {
        String tagged = subject.collector().names().type(cell);
        return tagged.isEmpty()
                ? subject.types().typeOf(subject.body(cell).start()).orElse("")
                : tagged;
    }

    public Optional<SourceLocation> site(int cell) {
        return subject.collector()
                .names()
                .site(cell)
                .map(site -> new SourceLocation(site.file().isEmpty() ? "?" : site.file(), site.line()));
    }

    /** As in {@code Node, 32 bytes} or {@code pointer-free object, 8 KiB, allocated at list.c:12}. */
    public String object(int cell) {
        return object(cell, type(cell));
    }

    /** The same, for one who has typed the whole heap. */
    public String object(int cell, String type) {
        String variable = subject.collector().names().variable(cell);
        String what =
                (type.isEmpty() ? subject.heap().kind(cell).noun() : type) + (variable.isEmpty() ? "" : " " + variable);
        String state = subject.census().internal().contains(cell) ? "the collector's " : "";
        return state + what + ", " + Quantities.bytes(subject.heap().size(cell))
                + site(cell).map(site -> ", allocated at " + site).orElse("");
    }

    /** What holds an address, as in {@code malloc chunk, 8 KiB}. */
    public String memoryAt(long address) {
        int cell = subject.heap().cellAt(address);
        if (cell >= 0) {
            return subject.census().isAllocated(cell)
                    ? object(cell)
                    : "free cell, " + Quantities.bytes(subject.heap().size(cell))
                            + subject.placeAt(address)
                                    .map(place -> ", once " + place.name())
                                    .orElse("");
        }
        Optional<NamedRange> place = subject.placeAt(address);
        if (place.isPresent()) {
            return place.get().name();
        }
        Area area = subject.map().at(address);
        if (area == null) {
            return subject.image()
                    .moduleAt(address)
                    .map(module -> "code or constants of " + module.name())
                    .orElse(subject.memory().mappingAt(address) == null ? "unmapped memory" : "read-only memory");
        }
        int chunk = area.use() == Area.Use.MALLOC ? subject.malloc().chunkAt(address) : -1;
        return switch (area.use()) {
            case HEAP -> "free heap memory";
            case MALLOC ->
                chunk < 0
                        ? "freed malloc memory"
                        : "malloc chunk, " + Quantities.bytes(subject.malloc().size(chunk));
            case MAPPING -> area(area) + ", " + Quantities.bytes(area.range().length());
            default -> area(area);
        };
    }

    public String area(Area area) {
        String thread = area.thread() == null ? "" : thread(area.thread().id());
        long start = area.range().start();
        Mapping mapping = subject.memory().mappingAt(start);
        return switch (area.use()) {
            case HEAP -> "the collector's heap";
            case COLLECTOR ->
                subject.image()
                        .moduleAt(start)
                        .map(module -> "libgc's variables in " + module.name())
                        .orElse(
                                subject.collector().territory().stacks().contains(start)
                                        ? "a stack of the runtime"
                                        : "the collector's records");
            case STATIC_DATA ->
                "static data of "
                        + (area.module() == null ? "a module" : area.module().name());
            case THREAD_LOCAL -> "thread-local storage of " + thread;
            case THREAD_DESCRIPTOR -> "descriptor of " + thread;
            case STACK -> "stack of " + thread;
            case DEAD_STACK -> "stack of a finished thread";
            case MALLOC -> "malloc's heap";
            case MAPPING ->
                subject.placeAt(start)
                        .filter(place -> place.range().contains(area.range()))
                        .map(NamedRange::name)
                        .orElse(
                                mapping == null || mapping.path() == null
                                        ? "anonymous mapping"
                                        : "mapping of " + mapping.path());
        };
    }

    /** Where a path that begins at this word begins, as in {@code thread 1, main() at main.zig:14}. */
    public String origin(Word word) {
        Optional<StackSlot> slot = word.slotBy(subject.types());
        if (slot.isPresent() && !slot.get().function().isEmpty()) {
            return frame(
                    slot.get().threadId(), slot.get().function(), slot.get().location());
        }
        if (word.register() != null) {
            return word.thread() == null
                    ? "the collector"
                    : thread(word.thread().id());
        }
        Area area = subject.map().at(word.address());
        return area == null
                        || subject.placeAt(word.address()).isPresent()
                        || area.use() == Area.Use.HEAP
                        || area.use() == Area.Use.MALLOC
                        || area.use() == Area.Use.MAPPING
                ? memoryAt(word.address())
                : area(area);
    }

    public String frame(int threadId, String function, @Nullable SourceLocation location) {
        return thread(threadId) + ", " + function + "()" + (location == null ? "" : " at " + location);
    }

    /** A word by its symbol, its offset or its register, without debug information. */
    public String label(Word word) {
        if (word.register() != null) {
            return "register " + word.register().name();
        }
        long address = word.address();
        Area area = subject.map().at(address);
        Optional<Symbol> local = threadLocalSymbol(area, address);
        if (local.isPresent()) {
            return Addresses.withOffset(
                    local.get().displayName(), address - local.get().start());
        }
        int cell = subject.heap().cellAt(address);
        int chunk = subject.malloc().chunkAt(address);
        if (cell >= 0 || chunk >= 0) {
            return "+" + (address - (cell >= 0 ? subject.body(cell) : subject.chunk(chunk)).start());
        }
        return subject.placeAt(address)
                .map(place -> "+" + (address - place.range().start()))
                .orElseGet(() -> subject.symbols().describe(address));
    }

    /** A word as the source spells it, as in {@code main.zig: list.items[3]}; failing that, as best can be. */
    public String word(Word word) {
        Optional<TypedWord> typed = word.typedBy(subject.types());
        if (typed.isPresent()) {
            return inFile(typed.get().origin(), typed.get().expression());
        }
        Optional<NamedRange> place = subject.placeAt(word.address());
        if (place.isPresent()) {
            return Addresses.withOffset(
                    place.get().name(), word.address() - place.get().range().start());
        }
        boolean hasSymbol = word.register() == null
                && subject.image().moduleAt(word.address()).isPresent();
        String label = label(word);
        return hasSymbol
                ? label
                : label.startsWith("+")
                        ? "offset " + label.substring(1) + " of " + origin(word)
                        : label + " in " + origin(word);
    }

    public static String inFile(Origin origin, Expression expression) {
        SourceLocation location = origin.location();
        return location == null ? expression.toString() : location.fileName() + ": " + expression;
    }

    /** Where the word's variable is declared, or else where its frame stands or its object was allocated. */
    public Optional<SourceLocation> location(Word word) {
        int cell = subject.heap().cellAt(word.address());
        return word.typedBy(subject.types())
                .map(TypedWord::origin)
                .map(origin -> origin.declaration() == null ? origin.location() : origin.declaration())
                .or(() -> cell < 0 ? word.slotBy(subject.types()).map(StackSlot::location) : site(cell));
    }

    /**
     * A name for a word that is the same in another run, after a rebuild, and without libdw. Stack words are all one,
     * since which copy of a local is met depends on the moment.
     */
    public String anchor(Word word) {
        Optional<NamedRange> place = subject.placeAt(word.address());
        if (place.isPresent() && subject.heap().cellAt(word.address()) < 0) {
            return place.get().name();
        }
        Area area = word.register() == null ? subject.map().at(word.address()) : null;
        if (area == null || area.use() == Area.Use.STACK) {
            return STACK;
        }
        Optional<Symbol> symbol = threadLocalSymbol(area, word.address())
                .or(() -> subject.symbols().at(word.address()));
        if (symbol.isPresent()) {
            return withoutSerialNumber(symbol.get().name());
        }
        LoadedModule module = area.module();
        int cell = subject.heap().cellAt(word.address());
        if (cell >= 0) {
            return subject.heap().kind(cell).name();
        }
        return module == null || module.isExecutable() ? area.use().name() : steady(module);
    }

    /** A library's name without its version. */
    public static String steady(LoadedModule module) {
        return module.name().split("\\.", -1)[0];
    }

    /** What holds a word, by its name in the source, which another run and a rebuild leave as it is. */
    public static String steady(TypedWord word) {
        Origin origin = word.origin();
        return (origin.location() == null ? "" : origin.location().fileName()) + " " + origin.function() + " "
                + word.holderPath();
    }

    /** A size as a fingerprint may hold it. */
    public static String steadySize(long bytes) {
        return bytes <= STEADY_SIZE ? Long.toString(bytes) : "large";
    }

    /** Compilers number a function's static variables, as in {@code count.3}, and an edit renumbers them. */
    public static String withoutSerialNumber(String symbol) {
        int end = symbol.length();
        while (end > 0 && Character.isDigit(symbol.charAt(end - 1))) {
            end--;
        }
        return end > 0 && symbol.charAt(end - 1) == '.' ? symbol.substring(0, end - 1) : symbol;
    }

    private Optional<Symbol> threadLocalSymbol(@Nullable Area area, long address) {
        return area == null || area.use() != Area.Use.THREAD_LOCAL || area.thread() == null
                ? Optional.empty()
                : subject.symbols().threadLocalAt(area.thread(), address);
    }

    /** Like {@link #steady(TypedWord)}, or else the word's {@link #anchor}. */
    public String steady(Word word) {
        return word.typedBy(subject.types()).map(Names::steady).orElseGet(() -> anchor(word));
    }
}
