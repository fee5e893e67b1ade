package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Role;
import dev.gclens.image.Range;
import dev.gclens.model.Declarations;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.roots.Root;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says which scanned words are doubtful: the collector follows them, but the program most likely does not. */
public final class Doubts {
    private static final Suspicion DEAD_STACK = new Suspicion(
            "below-stack",
            Cause.STALE_STACK,
            Proof.OPEN,
            "The word lies just below the stack pointer, where old data shows through the frames that a collection puts there.");
    private static final Suspicion SCRATCH_REGISTER = new Suspicion(
            "scratch-register",
            Cause.STALE_STACK,
            Proof.OPEN,
            "The thread is in a system call or in the collector and no longer needs this register, but a collection by another thread scans it.");
    private static final Suspicion COLLECTOR_VARIABLE = new Suspicion(
            "library-variable",
            Cause.RUNTIME_INTERNAL,
            Proof.LIKELY,
            "The word is one of libgc's own variables, which the collector scans like any static data. Most often it is"
                    + " last_addr, the end of the latest mapping, which is also where an older heap section begins.");
    private static final Suspicion LIBRARY_VARIABLE = new Suspicion(
            "library-variable",
            Cause.RUNTIME_INTERNAL,
            Proof.LIKELY,
            "The word is one of the C library's own variables.");

    private static final Suspicion WEAK_LINK = new Suspicion(
            "collector-tables",
            Cause.WEAK_LINK,
            Proof.CERTAIN,
            "The word is registered as a disappearing link to this very object, but the collector scans it like any other, so it never clears.");
    private static final Suspicion STATED_NUMBER = new Suspicion(
            "stated",
            Cause.NON_POINTER_DATA,
            Proof.CERTAIN,
            "The word is an integer that happens to equal an address.");

    private final Subject subject;
    private final SuspectWords suspects;
    private final TypedSuspicions typed;
    private final Noise noise;

    /** Nothing is guessed about a heap that is stated. */
    private final boolean guesses;

    public Doubts(Subject subject, Survey survey) {
        this.subject = subject;
        this.suspects = new SuspectWords(subject.heap());
        this.noise = new Noise(subject);
        this.typed = new TypedSuspicions(subject, noise, suspects);
        Optional<Declarations> stated = subject.declarations();
        this.guesses = stated.isEmpty();
        if (guesses) {
            raiseWeakLinks();
            typed.raise();
            new SpareCapacity(subject, survey).raise(suspects);
            LibraryFrames.raise(subject, suspects);
        } else {
            stated.get().numbers().ranges().forEach(words -> suspects.add(words, STATED_NUMBER));
        }
    }

    /** Cells in which a reference to an object's very start may be doubtful. In the others, only interior ones may. */
    public CellSet suspectCells() {
        return suspects.cells();
    }

    /** Null if the word of a cell, which refers to the {@link Location} {@code target}, is trusted. */
    public @Nullable Suspicion of(int holder, long slot, long target) {
        Suspicion suspicion = suspects.cells().contains(holder) ? suspects.at(slot) : null;
        return suspicion != null ? suspicion : noiseAt(subject.heap().range(holder), slot, target);
    }

    /** Null if the word of a root, which refers to the {@link Location} {@code target}, is trusted. */
    public @Nullable Suspicion of(Root root, long slot, long target) {
        return switch (root.kind()) {
            case DEAD_STACK -> DEAD_STACK;
            case SCRATCH_REGISTER -> SCRATCH_REGISTER;
            case STACK -> suspects.at(slot);
            case STATIC_DATA, ADDED -> ofData(root, slot, target);
            case SLOT, REGISTER, COLLECTOR, HOOK, UNKNOWN -> null;
        };
    }

    /** Whether a word of a root is known to be left over from an earlier call. */
    public boolean isStale(long slot) {
        Suspicion suspicion = suspects.at(slot);
        return suspicion != null && suspicion.cause() == Cause.STALE_STACK;
    }

    /** Whether a word of a stack or a register is known to be a variable's pointer. */
    boolean isVariable(Root root, long slot, long value) {
        return root.register() == null
                ? typed.isPointer(slot)
                : Word.of(root, slot, value)
                        .typedBy(subject.types())
                        .filter(word -> word.role() == Role.POINTER)
                        .isPresent();
    }

    /** A link that is registered with another object than its own target is an ordinary reference until then. */
    private void raiseWeakLinks() {
        for (Finalization.ShortLink link : subject.collector().finalization().shortLinks()) {
            long slot = link.silences().start();
            int holder = subject.heap().cellAt(slot);
            boolean isScanned =
                    holder < 0 ? subject.isScanned(slot) : subject.heap().scanLength(holder) > 0;
            if (isScanned
                    && holder != link.cell()
                    && subject.heap().cellAt(subject.memory().wordOr(slot, 0)) == link.cell()) {
                suspects.add(link.silences(), WEAK_LINK);
            }
        }
    }

    private @Nullable Suspicion ofData(Root root, long slot, long target) {
        Area area = subject.map().at(slot);
        if (area != null && (area.use() == Area.Use.COLLECTOR || area.isSystemData())) {
            return area.isSystemData() ? LIBRARY_VARIABLE : COLLECTOR_VARIABLE;
        }
        Suspicion suspicion = suspects.at(slot);
        return suspicion != null ? suspicion : noiseAt(root.range(), slot, target);
    }

    private @Nullable Suspicion noiseAt(Range holder, long slot, long target) {
        return guesses && noise.explains(holder, slot, target) && !typed.isPointer(slot) ? Noise.SUSPICION : null;
    }
}
