package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.marking.Shape;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Container;
import dev.gclens.analyzer.types.Role;
import dev.gclens.analyzer.types.StackSlot;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Range;
import dev.gclens.model.Family;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Weighs a holder: first by types, then by a stated length, then by its {@link Structure}. */
final class Claims {
    /** After this many pointers of one variable or buffer, the rest of it is taken to be the same. */
    private static final int PATIENCE = 2048;

    private final Subject subject;
    private final Targets targets;
    private final Structure structure;
    private final StringBuffers strings;

    Claims(Subject subject, Targets targets, Structure structure) {
        this.subject = subject;
        this.targets = targets;
        this.structure = structure;
        this.strings = new StringBuffers(subject);
    }

    /** Empty if no word that may be in use is at fault. */
    Optional<Claim> of(Holder holder) {
        if (holder.fill() == Holder.Fill.STATED) {
            return stated(holder);
        }
        List<Word> proven = new ArrayList<>();
        List<Word> open = new ArrayList<>();
        TypedWord first = sortByType(holder, proven, open);
        Container container = first == null ? null : first.container();
        if (holder.cause() == Cause.MALLOC && !open.isEmpty() && isSlack(holder, open)) {
            open.removeLast();
        }
        if (first != null && proven.stream().anyMatch(word -> isAtFault(word, first))) {
            String sentence = "Their type is " + first.typeName()
                    + (container == null
                            ? ""
                            : ", and " + container.expression() + " has "
                                    + Quantities.count(container.length(), "element"))
                    + ".";
            Claim byType = claim(holder, proven, new Evidence(Evidence.Strength.PROVEN, sentence), first);
            // Of a C array only the first element is proven; the others count as they would without types.
            Optional<Claim> whole = open.isEmpty() ? Optional.empty() : untyped(holder, open, first);
            if (holder.cause() == Cause.MALLOC
                    && first.object().length() > subject.wordSize()
                    && proven.stream().allMatch(this::isFirstElement)
                    && whole.filter(claim -> !claim.evidence().isFirm()).isPresent()) {
                // Between malloc and the first store, even the first element is a leftover.
                return whole;
            }
            return Optional.of(whole.filter(
                            claim -> claim.evidence().isFirm() && claim.words().size() > proven.size())
                    .map(claim -> claim(holder, claim.words(), byType.evidence(), first))
                    .orElse(byType));
        }
        return open.isEmpty() ? Optional.empty() : untyped(holder, open, first);
    }

    /** A script makes each link itself, whereas a manifest names only the memory, in which a word may be a number. */
    private Optional<Claim> stated(Holder holder) {
        List<Word> words = holder.words();
        Evidence evidence = subject.collector().family() instanceof Family.Scripted
                ? new Evidence(Evidence.Strength.PROVEN, "The script stored the address as a link, not as a number.")
                : structure.of(holder, words);
        boolean freed = targets.of(words.getFirst().value()) == Target.FREE;
        return Optional.of(
                new Claim(holder, words, evidence, null, freed ? 0 : words.size(), freed ? words.size() : 0));
    }

    private boolean isFirstElement(Word word) {
        return word.typedBy(subject.types())
                .filter(typed -> typed.container() == null && typed.expression().endsWith("[0]"))
                .isPresent();
    }

    private Optional<Claim> untyped(Holder holder, List<Word> words, @Nullable TypedWord typed) {
        Optional<Shape> shape = structure.shape(holder);
        Claim claim;
        if (shape.isPresent()) {
            long end = holder.range().start() + shape.get().usedBytes();
            List<Word> within =
                    words.stream().filter(word -> word.address() < end).toList();
            String sentence = "The words beside the pointer to this buffer read as a length of "
                    + Quantities.count(shape.get().length()) + " and a capacity of "
                    + Quantities.count(shape.get().capacity());
            claim = claim(holder, within, Evidence.strong(sentence + "."), typed);
            if (claim.lost() + claim.stale() == 0) {
                claim = claim(
                        holder, words, Evidence.weak(sentence + ", and these slots lie beyond the length."), typed);
            } else if (claim.stale() == 0 && holder.fill() != Holder.Fill.RECYCLED) {
                // The only owner in memory may be a stale copy, with an older length.
                claim = claim(
                        holder,
                        words.stream()
                                .filter(word -> targets.of(word.value()) != Target.FREE)
                                .toList(),
                        claim.evidence(),
                        typed);
            }
        } else {
            Evidence evidence = structure.of(holder, words);
            if (evidence.strength() == Evidence.Strength.WEAK && strings.endsBefore(holder, words.getFirst())) {
                return Optional.empty();
            }
            if (typed != null && evidence.strength() == Evidence.Strength.PLAUSIBLE) {
                evidence = Evidence.strong(evidence.sentence() + " Its type is " + typed.typeName() + ".");
            }
            claim = claim(holder, words, evidence, typed);
        }
        return claim.lost() + claim.stale() == 0 ? Optional.empty() : Optional.of(claim);
    }

    /** Malloc rounds a request up, so a chunk's last word is a leftover if it fits neither the type nor the words before. */
    private boolean isSlack(Holder holder, List<Word> words) {
        Word last = words.getLast();
        if (last.address() + subject.wordSize() != holder.range().end()) {
            return false;
        }
        Optional<TypedWord> typed = last.typedBy(subject.types());
        if (typed.isPresent() && typed.get().proven()) {
            return false;
        }
        Optional<TypedWord> before = subject.types().wordAt(last.address() - subject.wordSize());
        if (typed.isEmpty() && before.isPresent()) {
            return true;
        }
        List<Word> others = words.subList(0, words.size() - 1);
        long stride = RecycledMemory.stride(others);
        return (stride > 0 && last.address() - others.getLast().address() != stride)
                || (!others.isEmpty()
                        && targets.of(last.value()) == Target.FREE
                        && others.stream().noneMatch(word -> targets.of(word.value()) == Target.FREE));
    }

    /**
     * Puts the words that types prove to be pointers into {@code proven}, and into {@code open} all that they do not
     * rule out, unless those are the same. Returns what they say of the first that they call a pointer.
     */
    private @Nullable TypedWord sortByType(Holder holder, List<Word> proven, List<Word> open) {
        TypedWord first = null;
        TypedWord typed = null;
        int streak = 0;
        for (Word word : holder.words()) {
            boolean repeats =
                    streak >= PATIENCE && (typed == null || extentOf(typed).contains(word.address()));
            if (!repeats) {
                TypedWord next = word.typedBy(subject.types()).orElse(null);
                streak = (next == null ? typed == null : typed != null && next.role() == typed.role()) ? streak + 1 : 0;
                typed = next;
            }
            if (typed != null && typed.role() == Role.POINTER) {
                first = first == null ? typed : first;
                proven.addAll(typed.proven() ? List.of(word) : List.of());
                open.add(word);
            } else if (!isInString(holder, word)
                    && (typed == null
                            ? repeats || !isDeadSlot(holder, word)
                            : mayBeReference(holder, typed, first != null))) {
                open.add(word);
            }
        }
        if (open.size() == proven.size()) {
            open.clear();
        }
        return first;
    }

    private static Range extentOf(TypedWord typed) {
        Container container = typed.container();
        return container != null && typed.role() == Role.POINTER ? container.live() : typed.object();
    }

    /**
     * A disguise is declared as a number or as bytes; anywhere else those types rule a pointer out. A guessed type does
     * so too, once it has matched a pointer in the same holder.
     */
    private static boolean mayBeReference(Holder holder, TypedWord typed, boolean hasMatched) {
        return !(typed.proven() || hasMatched)
                || switch (typed.role()) {
                    case NUMBER, TEXT -> holder.cause() == Cause.DISGUISED;
                    case PADDING, SPARE_CAPACITY -> false;
                    case POINTER, POINTER_SIZED_INTEGER, UNKNOWN -> true;
                };
    }

    private boolean isInString(Holder holder, Word word) {
        return holder.fill() == Holder.Fill.RECYCLED && strings.include(word.address());
    }

    private boolean isDeadSlot(Holder holder, Word word) {
        return holder.fill() == Holder.Fill.FRAMES
                && word.slotBy(subject.types())
                        .filter(slot -> slot.use() == StackSlot.Use.DEAD)
                        .isPresent();
    }

    private boolean isAtFault(Word word, TypedWord typed) {
        return targets.of(word.value()) != Target.KEPT || isTooSmall(word, typed);
    }

    private boolean isTooSmall(Word word, @Nullable TypedWord typed) {
        Container container = typed == null ? null : typed.container();
        long room = targets.size(word.value()) - targets.offset(word.value());
        return typed != null
                && container != null
                && container.live().contains(word.address())
                && typed.targetSize() > room
                && targets.offset(word.value()) > 0;
    }

    private Claim claim(Holder holder, List<Word> words, Evidence evidence, @Nullable TypedWord typed) {
        int lost = 0;
        int stale = 0;
        int straddling = 0;
        for (int i = 0; i < words.size(); i++) {
            Target target = targets.of(words.get(i).value());
            lost += target == Target.LOST ? 1 : 0;
            stale += target == Target.FREE || isTooSmall(words.get(i), typed) ? 1 : 0;
            straddling +=
                    i > 0 && straddles(words.get(i - 1).value(), words.get(i).value()) ? 1 : 0;
        }
        boolean wrongSized = straddling >= Structure.CONTAINER
                && straddling * 10L >= words.size()
                && holder.cause() != Cause.INTERIOR_OFFSET;
        return new Claim(holder, words, evidence, typed, lost, stale + (wrongSized ? straddling : 0));
    }

    /** Objects made one after another lie a cell apart. If the cells there are now of another size, they were reused. */
    private boolean straddles(long one, long other) {
        long distance = Math.abs(one - other);
        long size = targets.size(one);
        return (one | other) % (2L * subject.wordSize()) == 0
                && distance > 0
                && distance < size
                && size <= 2048
                && targets.cell(one) != targets.cell(other)
                && targets.offset(Math.max(one, other)) > 0;
    }
}
