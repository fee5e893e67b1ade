package dev.gclens.analyzer.check;

import dev.gclens.analyzer.evidence.Lack;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.Family;
import dev.gclens.model.Prediction;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Says what an analysis could not see. */
public final class Limits {
    private Limits() {}

    /** Call it last, since it reports on the debug information that was read. */
    public static List<Limit> of(Subject subject, Prediction prediction, boolean hasNamesToShow, Set<Lack> lacks) {
        boolean isBdwgc = subject.collector().family() instanceof Family.Bdwgc;
        List<Limit> limits = new ArrayList<>();
        for (BlindSpot spot : prediction.blindSpots()) {
            limits.add(
                    spot.effect() == BlindSpot.Effect.UNKNOWN_CODE
                                    && subject.observed().isTraced()
                            ? new Limit(
                                    "The program has a root hook or a mark procedure that gclens cannot run, so it was judged at its collections alone.",
                                    false)
                            : new Limit(spot.text(), spot.hidesErrors()));
        }
        long missing = 0;
        for (Mapping mapping : subject.memory().mappings()) {
            missing += mapping.writable() && mapping.content() == Mapping.Content.MISSING && isPrivate(subject, mapping)
                    ? mapping.range().length()
                    : 0;
        }
        if (missing > 0) {
            limits.add(new Limit(
                    "The snapshot lacks " + Quantities.bytes(missing)
                            + " of writable memory, which might hold pointers.",
                    true));
        }
        pointerToZeros(subject).ifPresent(limits::add);
        subject.image().remarks().forEach(remark -> limits.add(new Limit(remark, false)));
        if (isBdwgc && lacksVectorRegisters(subject)) {
            limits.add(new Limit(
                    "The snapshot has no vector registers, so an object that"
                            + " only one of those holds is taken as unreachable.",
                    false));
        }
        subject.malloc().damage().forEach(damage -> limits.add(new Limit(damage, true)));
        if (subject.malloc().allocator() == MallocHeap.Allocator.OTHER
                && isBdwgc
                && !subject.image().modules().isEmpty()) {
            boolean isOpen = lacks.contains(Lack.MALLOC_RECORDS);
            limits.add(new Limit(
                    "The records of the program's malloc are unknown or do not validate, so its live and freed chunks look alike"
                            + (isOpen
                                    ? ", and some may hold invisible pointers: run it with the C library's malloc."
                                    : ", and none is reported as leaked."),
                    isOpen,
                    isOpen));
        }
        if (lacks.contains(Lack.SLOT_FLAGS)) {
            limits.add(new Limit(
                    "An array's records have a dead object's address and otherwise zeros, so they may be in use or released: give the program debug information, or use `gclens run`.",
                    true,
                    true));
        }
        List<String> failures = lacks.contains(Lack.TYPES) ? subject.types().failures() : List.of();
        for (String failure : failures) {
            limits.add(new Limit(
                    "Some words may be invisible pointers, and only their types could tell. " + failure, true, true));
        }
        if (hasNamesToShow && isBdwgc && failures.isEmpty()) {
            subject.types().advice().ifPresent(advice -> limits.add(new Limit(advice, false)));
        }
        limits.sort(Comparator.comparing(limit -> !limit.blocksVerdict()));
        return List.copyOf(new LinkedHashSet<>(limits));
    }

    /** A core has no bytes for a mapping that was never written, nor for one that the program keeps from dumps. */
    private static Optional<Limit> pointerToZeros(Subject subject) {
        RangeSet blank = new RangeSet(subject.memory().mappings().stream()
                .filter(mapping -> mapping.writable()
                        && mapping.content() == Mapping.Content.UNTOUCHED
                        && mapping.residentBytes().orElse(1) > 0
                        && subject.map().is(mapping.start(), Area.Use.MAPPING))
                .map(Mapping::range)
                .toList());
        if (blank.ranges().isEmpty() || subject.observed().isTraced()) {
            return Optional.empty();
        }
        return subject.collector().roots().stream()
                .filter(root -> root.isGlobal() || (root.certain() && root.kind() == RootKind.STACK))
                .flatMapToLong(root -> subject
                        .memory()
                        .find(
                                root.range(),
                                blank.bounds(),
                                (slot, value) -> blank.contains(value) && isVariable(subject, slot))
                        .stream())
                .mapToObj(slot -> Word.at(slot, subject.memory().word(slot)))
                .map(word -> new Limit(
                        subject.names().word(word)
                                + " points into a mapping for which the snapshot has no bytes, which was read as zeros."
                                + " If the program marks it MADV_DONTDUMP, pointers in it went unseen: `gclens run` reads such memory.",
                        false))
                .findFirst();
    }

    private static boolean isVariable(Subject subject, long slot) {
        return subject.image().moduleAt(slot).map(LoadedModule::isExecutable).orElse(false)
                || (subject.map().is(slot, Area.Use.STACK)
                        && subject.types().wordAt(slot).isPresent());
    }

    private static boolean lacksVectorRegisters(Subject subject) {
        boolean lacks = false;
        for (ThreadState thread : subject.image().threads()) {
            lacks |= !thread.hasVectorRegisters();
        }
        return lacks;
    }

    /** A core leaves out a shared mapping of a file by default, and such a mapping outlives any address in it. */
    private static boolean isPrivate(Subject subject, Mapping mapping) {
        return mapping.path() == null
                || subject.map().is(mapping.end() - 1, Area.Use.STATIC_DATA)
                || subject.map().is(mapping.start(), Area.Use.STATIC_DATA);
    }
}
