package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.model.Collector;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Location;
import dev.gclens.model.mark.References;
import dev.gclens.model.roots.Root;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Shortest paths from the roots, by a breadth-first search that goes only as far as it is asked to. Doubtful words are
 * followed last, so that one shows in a path only when there is no better way. It takes 4 bytes a cell, in
 * the parts of the heap that it has come to.
 */
public final class Paths {
    /** How many words of each end of a long path are kept. */
    private static final int ENDS = 64;

    private static final int STRIDE = 1 << 14;
    private static final int PAGE_BITS = 14;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

    /** The cell is a root in itself. */
    private static final int OWN_ROOT = Integer.MIN_VALUE;

    private final Doubts doubts;
    private final Subject subject;
    private final References references;
    private final OnlyReferrers onlyReferrers;
    private final List<Word> starts = new ArrayList<>();
    private final Deque<Runnable> phases = new ArrayDeque<>();
    private final Longs heldBack = new Longs();
    private final Map<Integer, Word> steps = new HashMap<>();

    /** A parent's id plus one, or the complement of a position in {@code starts}, or a constant above. */
    private final int[][] parents;

    private final CellSet seen;

    private final Frontier frontier;
    private boolean followsAll;

    public Paths(Subject subject, Doubts doubts) {
        this(subject, doubts, OnlyReferrers.UNKNOWN);
    }

    /** Paths that begin at a global wherever one leads to the cell, however much shorter a local's is. */
    public static Paths fromGlobalsFirst(Subject subject, Doubts doubts, OnlyReferrers onlyReferrers) {
        Paths paths = new Paths(subject, doubts, onlyReferrers);
        paths.phases.addFirst(() -> paths.startFromRoots(Root::isGlobal, true));
        return paths;
    }

    private Paths(Subject subject, Doubts doubts, OnlyReferrers onlyReferrers) {
        this.onlyReferrers = onlyReferrers;
        this.doubts = doubts;
        this.subject = subject;
        this.references = subject.collector().references();
        this.parents = new int[(subject.heap().idLimit() >>> PAGE_BITS) + 1][];
        this.seen = subject.heap().noCells();
        this.frontier = new Frontier(subject.heap(), references);
        Collector collector = subject.collector();
        phases.add(() -> startFromRoots(_ -> true, true));
        phases.add(() -> collector.census().uncollectable().forEach(cell -> reach(cell, OWN_ROOT)));
        phases.add(() -> {
            followsAll = true;
            startFromRoots(_ -> true, false);
            for (int i = 0; i < heldBack.size(); i++) {
                reach((int) heldBack.get(i), (int) (heldBack.get(i) >>> 32) + 1);
            }
        });
        phases.add(() -> {
            collector.finalization().registered().forEach(finalizer -> reach(finalizer.cell(), OWN_ROOT));
            collector.census().alwaysScanned().forEach(cell -> reach(cell, OWN_ROOT));
        });
    }

    /** Lets paths begin, as a last resort, at a word that the collector does not see. */
    public void addLastResort(Word word, int target) {
        phases.add(() -> start(word, target));
    }

    /** Empty if no word leads to the cell, as for garbage or an object that is a root in itself. */
    public Optional<Trail> to(int cell) {
        // The climb keeps its first steps, and in a ring its last.
        int[] first = new int[ENDS];
        int[] last = new int[ENDS];
        long length = 0;
        int top = cell;
        for (int above = parent(top); above > 0; above = parent(top), length++) {
            if (length < ENDS) {
                first[(int) length] = top;
            }
            last[(int) (length % ENDS)] = top;
            top = above - 1;
            // The middle of a long chain is not shown.
            for (int far;
                    length % STRIDE == ENDS
                            && (far = onlyReferrers.above(top, STRIDE)) >= 0
                            && onlyReferrers.above(far, ENDS) >= 0;
                    length += STRIDE) {
                top = far;
            }
        }
        if (parent(top) == 0 || (length == 0 && parent(top) == OWN_ROOT)) {
            return Optional.empty();
        }
        List<Word> words = new ArrayList<>();
        for (long step = 0; step < length; step = step + 1 == ENDS ? Math.max(ENDS, length - ENDS) : step + 1) {
            words.add(wordTo(step < ENDS ? first[(int) step] : last[(int) (step % ENDS)]));
        }
        if (parent(top) != OWN_ROOT) {
            words.add(starts.get(~parent(top)));
        }
        return Optional.of(
                new Trail(List.copyOf(words.reversed()), words.size() - ENDS - 1, Math.max(0, length - 2 * ENDS)));
    }

    /** Searches until the way to each of these is known. */
    public void prepare(CellSet cells) {
        cells.forEach(this::parent);
    }

    /** The way to a word: to its cell, if it is in one, and then the word. */
    public Trail to(Word word) {
        int cell = word.register() == null ? subject.heap().cellAt(word.address()) : -1;
        Optional<Trail> before = cell < 0 ? Optional.empty() : to(cell);
        return before.map(trail -> trail.then(List.of(word))).orElse(Trail.of(List.of(word)));
    }

    /** Many paths pass through one large table, so each step is searched for only once. */
    private Word wordTo(int child) {
        return steps.computeIfAbsent(child, _ -> wordBetween(parent(child) - 1, child));
    }

    private Word wordBetween(int parent, int child) {
        Word found = null;
        for (references.open(parent); references.advance(); ) {
            if (references.target() == child && (found == null || !isDoubtful(parent))) {
                found = Word.at(references.slot(), subject.memory().word(references.slot()));
                if (!isDoubtful(parent)) {
                    break;
                }
            }
        }
        return Objects.requireNonNull(found);
    }

    /** Named places come first, so that a path begins at a variable when it can. */
    private void startFromRoots(Predicate<Root> isWanted, boolean trustedOnly) {
        List<Root> roots = new ArrayList<>(subject.collector().roots());
        roots.removeIf(isWanted.negate());
        roots.sort(Comparator.comparing(Root::kind));
        for (Root root : roots) {
            root.forEachWord(subject.memory(), (slot, value) -> {
                long target = subject.collector().pointers().resolve(root, value);
                if (target >= 0 && (!trustedOnly || (root.certain() && doubts.of(root, slot, target) == null))) {
                    start(Word.of(root, slot, value), Location.cell(target));
                }
            });
        }
    }

    private void start(Word word, int cell) {
        if (!seen.contains(cell)) {
            reach(cell, ~starts.size());
            starts.add(word);
        }
    }

    /** As {@link #parents} has it, or 0 if no word leads to the cell. */
    private int parent(int cell) {
        int only = seen.contains(cell) ? -1 : onlyReferrers.above(cell, 1);
        if (only >= 0) {
            return only + 1;
        }
        while (!seen.contains(cell)) {
            int next = frontier.take();
            if (next >= 0) {
                expand(next);
            } else if (phases.isEmpty()) {
                return 0;
            } else {
                phases.remove().run();
            }
        }
        return parents[cell >>> PAGE_BITS][cell & PAGE_MASK];
    }

    private void expand(int cell) {
        for (references.open(cell); references.advance(); ) {
            int target = references.target();
            if (seen.contains(target)) {
                continue;
            }
            if (!followsAll && isDoubtful(cell)) {
                heldBack.add((long) cell << 32 | target);
            } else {
                reach(target, cell + 1);
            }
        }
    }

    private boolean isDoubtful(int holder) {
        long target = references.location();
        boolean plain = Location.offset(target) == 0 && !doubts.suspectCells().contains(holder);
        return !plain && doubts.of(holder, references.slot(), target) != null;
    }

    private void reach(int cell, int parent) {
        if (!seen.add(cell)) {
            return;
        }
        if (parents[cell >>> PAGE_BITS] == null) {
            parents[cell >>> PAGE_BITS] = new int[PAGE_MASK + 1];
        }
        parents[cell >>> PAGE_BITS][cell & PAGE_MASK] = parent;
        frontier.add(cell);
    }
}
