package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.LongToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The program's view of its memory. The walk runs at the first question that needs it. Without debug information or
 * libdw, every answer is empty and costs nothing. For one thread at a time.
 */
public final class TypeMap {
    /** Enough to name what lies near the variables in a fraction of a second. */
    public static final int DEFAULT_BUDGET = 200_000;

    /** How many entries of a module's debug information are searched for globals, for each object of the budget. */
    private static final int ENTRIES_PER_OBJECT = 2;

    private final DebugInfo debug;
    private final Allocations allocations;
    private final int budget;
    private final Store store;
    private final PointerScan scan;
    private final Views views;
    private @Nullable RootVariables roots;
    private @Nullable StackSlots stackSlots;
    private boolean walked;

    /** Hears of a pointer that is in use and not null. */
    @FunctionalInterface
    public interface PointerVisitor {
        void visit(long address, long target, boolean proven);

        /** Offers a long array of pointers in one piece. Unless this returns true, each of them is visited. */
        default boolean takesWhole(Range slots) {
            return false;
        }
    }

    private TypeMap(DebugInfo debug, Allocations allocations, int budget) {
        this.debug = debug;
        this.allocations = allocations;
        this.budget = budget;
        this.store = new Store(debug.image().memory());
        this.scan = new PointerScan(store, new Layouts(debug, store, allocations));
        this.views = new Views(store);
    }

    /** Types at most about {@code objectBudget} objects, the nearest to the variables first. */
    public static TypeMap of(DebugInfo debug, Allocations allocations, int objectBudget) {
        return new TypeMap(debug, allocations, objectBudget);
    }

    public Optional<TypedWord> wordAt(long address) {
        Views known = views();
        long place = store.known(address);
        View view = known.at(place);
        if (view == null && debug.isAvailable() && allocations.at(address).isEmpty() && !allocations.isFreed(address)) {
            view = known.reaching(address);
        }
        return word(view, place);
    }

    /** The variable, or the part of one, that a register holds. */
    public Optional<TypedWord> wordIn(ThreadState thread, Register register) {
        Views known = views();
        long place = store.known(thread, register);
        return word(known.at(place), place);
    }

    /** The type of the variable, object or array at an address. A C++ class is known even without debug information. */
    public Optional<String> typeOf(long address) {
        View view = views().at(address);
        if (view != null) {
            return Optional.of(view.region().objectName(store));
        }
        return allocations.at(address).flatMap(object -> debug.symbols().classOf(store.word(object.start())));
    }

    /** Whether an address lies in an arena, or in a declared pointer that is no frame's variable. */
    public boolean isRecordOrArena(long address) {
        View view = views().at(address);
        return view != null
                && view.hop() != null
                && (views.arenaAt(address) != null
                        || Descent.to(store, view.region(), address, null).role() == Role.POINTER);
    }

    /** Whether a word is a struct of its own, whose members have no whole bytes. */
    public boolean isInBitFields(long address) {
        View view = views().at(address);
        Type record = view == null
                ? null
                : Descent.toRecordAround(store, view.region(), address).type();
        return record != null
                && record.size() == store.wordSize()
                && record.members().size() > 1
                && record.members().stream().anyMatch(member -> member.type().kind() == TypeKind.OPAQUE);
    }

    /** Whether the record at an address has a member that is named like a count of references. */
    public boolean countsReferences(long address) {
        View view = views().at(address);
        return view != null
                && view.region().element().members().stream()
                        .anyMatch(member -> member.name().matches("(?i).*ref_?(s|c|count|cnt)?_?|rc|use.*count"));
    }

    /** Evaluates an expression such as {@code server->clients[2]}, {@code main::list} or {@code *head}. */
    public Optional<Place> variable(String expression) {
        return Lookup.of(expression, roots().all(), store, scan.layouts());
    }

    /** Goes on from the typed object at an address, with an expression such as {@code ->next->name} or {@code [3]}. */
    public Optional<Place> from(long address, String expression, CellTypes cells) {
        return regionAt(address, cells).flatMap(region -> Lookup.from(region, expression, store, scan.layouts()));
    }

    public Optional<TypedValue> valueAt(long address, CellTypes cells) {
        return regionAt(address, cells).map(region -> Values.at(store, region, address));
    }

    /** The names of the variables that debug information describes. */
    public Stream<String> variables() {
        return roots().all().stream().map(root -> root.variable().name());
    }

    /** Empty unless the word lies in a frame that could be unwound. */
    public Optional<StackSlot> stackSlot(long address) {
        Views known = views();
        return stackSlots().at(address, known.at(store.known(address)));
    }

    public Optional<StackSlot> registerSlot(ThreadState thread, Register register) {
        Views known = views();
        return stackSlots().in(thread, known.at(store.known(thread, register)));
    }

    /** Visits the pointers in each typed variable, object or buffer whose start {@code where} accepts. */
    public void forEachPointer(LongPredicate where, PointerVisitor visitor) {
        for (View view : views().all()) {
            Region region = view.region();
            if (Store.isMadeUp(region.start()) || where.test(region.start())) {
                new PointerListing(scan, views, view, where, visitor).array(region);
            }
        }
    }

    /** Carries types beyond the budget along one path, given as the addresses of its pointers from the root on. */
    public void follow(long[] slots) {
        if (debug.isAvailable()) {
            new Walk(scan, views()).follow(slots);
        }
    }

    /** Types a whole heap, with no budget. {@code cellAt} gives the cell that holds an address, or else -1. */
    public CellTypes typeCells(int cellCount, LongToIntFunction cellAt) {
        return new CellWalk(scan, cellCount, cellAt).run(views().all());
    }

    /** Sentences on the debug information that is there and could not be read, going by what has been asked so far. */
    public List<String> failures() {
        return debug.failures();
    }

    /** What would give better names, going by what has been asked so far. */
    public Optional<String> advice() {
        boolean described =
                debug.image().modules().stream().noneMatch(module -> module.isExecutable() && !debug.describes(module));
        if (!debug.remarks().isEmpty()) {
            return Optional.of(debug.remarks().getLast());
        }
        if (!described) {
            return Optional.of("For the names of variables and fields, build "
                    + debug.image().program()
                    + " with debug information (-g) and do not strip it, or install its debug file.");
        }
        return roots == null || roots.complete()
                ? Optional.empty()
                : Optional.of(
                        "The debug information is too large to read whole, so some globals have only a symbol's name.");
    }

    private Optional<Region> regionAt(long address, CellTypes cells) {
        View view = views().at(address);
        return view != null
                ? Optional.of(view.region().aloneUnlessArray(store)).filter(region -> region.contains(address))
                : allocations.at(address).map(body -> cells.region(body)).filter(region -> region.contains(address));
    }

    private Optional<TypedWord> word(@Nullable View view, long address) {
        return view == null
                ? Optional.empty()
                : Optional.of(new Spelling(store, scan.layouts(), views).word(view, address));
    }

    private RootVariables roots() {
        if (roots == null) {
            roots = RootVariables.of(
                    debug, store, allocations, (long) Math.max(budget, DEFAULT_BUDGET) * ENTRIES_PER_OBJECT);
        }
        return roots;
    }

    private Views views() {
        if (!walked) {
            walked = true;
            new Walk(scan, views).run(roots().all(), budget);
        }
        return views;
    }

    private StackSlots stackSlots() {
        if (stackSlots == null) {
            stackSlots = new StackSlots(debug);
        }
        return stackSlots;
    }
}
