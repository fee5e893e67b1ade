package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.marking.Doubts;
import dev.gclens.analyzer.marking.OnlyReferrers;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Place;
import dev.gclens.image.Addresses;
import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.model.heap.CellSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;

/** Explains an object, a word or a variable. */
public final class Why {
    private static final int QUOTED_BYTES = 64;
    private final Reachability reachability;
    private final Subject subject;
    private final Routes routes;
    private final Referrers referrers;
    private final Verdicts verdicts;
    private final WhatIf whatIf;
    private final Rulings rulings;
    private final boolean showContents;

    public Why(
            Subject subject,
            Reachability reachability,
            Doubts doubts,
            Rulings rulings,
            IntFunction<CellSet> keptWithout,
            OnlyReferrers onlyReferrers,
            boolean showContents) {
        this.reachability = reachability;
        this.subject = subject;
        this.routes = new Routes(subject, reachability, doubts, onlyReferrers);
        this.verdicts = new Verdicts(subject, reachability);
        this.referrers = new Referrers(subject, verdicts);
        this.rulings = rulings;
        this.whatIf = new WhatIf(reachability, keptWithout);
        this.showContents = showContents;
    }

    /**
     * Explains an address, written in hex with or without {@code 0x}, or a variable.
     *
     * @param otherwise gives the address that any other text stands for
     * @throws SnapshotException if it is neither
     */
    public Explanation of(String subjectText, Function<String, Optional<Long>> otherwise) {
        String text = subjectText.strip();
        boolean prefixed = text.regionMatches(true, 0, "0x", 0, 2);
        Optional<Explanation> variable = prefixed ? Optional.empty() : ofVariable(text);
        return variable.orElseGet(() -> ofAddress(
                Addresses.parse(text).orElseGet(() -> otherwise.apply(text).orElseThrow(() -> unknown(text)))));
    }

    /** Finds the ways to these cells ahead of any question. */
    public void prepare(CellSet cells) {
        routes.prepare(cells);
    }

    public static SnapshotException unknown(String text) {
        return new SnapshotException("`" + text + "` is neither an address in hex nor a variable that the symbols or"
                + " the debug information know: give an address such as 0x7f3a2c000040");
    }

    private Optional<Explanation> ofVariable(String name) {
        Optional<NamedRange> stated = subject.declarations().flatMap(declarations -> declarations.placeCalled(name));
        if (stated.isPresent()) {
            return Optional.of(ofAddress(stated.get().range().start()));
        }
        Optional<Place> place = subject.types().variable(name);
        if (place.isEmpty()) {
            OptionalLong address = subject.symbols().addressOf(name);
            return address.stream().mapToObj(start -> ofSymbol(name, start)).findFirst();
        }
        long address = place.get().address();
        OptionalLong target = place.get().pointsTo();
        if (address != 0 && (target.isEmpty() || place.get().size() == subject.wordSize())) {
            return Optional.of(ofWords(name, Range.ofLength(address, place.get().size())));
        }
        return Optional.of(ofAddress(target.orElseThrow(() -> new SnapshotException(
                "`" + name + "` lives in registers and is no pointer: ask about one of its fields"))));
    }

    private Explanation ofSymbol(String name, long start) {
        Mapping mapping = subject.memory().mappingAt(start);
        if (mapping == null || !mapping.writable()) {
            String headline = name + " is in " + subject.names().memoryAt(start) + ", and keeps nothing";
            return new Explanation(start, null, headline, List.of(), Tally.NONE, List.of(), List.of());
        }
        return ofWords(name, subject.symbols().at(start).map(Symbol::range).orElse(Range.ofLength(start, 0)));
    }

    /** A structure or an array stands for all its words, and {@code *pointer} for an object. */
    private Explanation ofWords(String name, Range range) {
        if (range.length() <= subject.wordSize()) {
            return ofWord(range.start());
        }
        int holder = subject.heap().cellAt(range.start());
        if (holder >= 0 && name.startsWith("*")) {
            return ofCell(subject.heap().address(holder), holder);
        }
        long references = subject.memory()
                .count(range, (_, value) -> subject.collector().pointers().resolve(value) >= 0);
        Optional<String> unscanned = verdicts.unscanned(range.start());
        String headline = name + " (" + Quantities.bytes(range.length()) + ") has "
                + Quantities.count(references, "pointer") + " into the heap"
                + unscanned.map(reason -> ", but " + reason).orElse("");
        WhatIf.Freed freed = unscanned.isEmpty() ? whatIf.withoutWords(range) : WhatIf.Freed.NOTHING;
        return new Explanation(range.start(), null, headline, List.of(), freed.atOnce(), List.of(), freed.notes());
    }

    private Explanation ofAddress(long address) {
        int cell = subject.heap().cellAt(address);
        if (cell >= 0) {
            return ofCell(address, cell);
        }
        if (subject.collector().territory().sections().contains(address)
                || !subject.memory().has(address, subject.wordSize())) {
            String where =
                    subject.memory().mappingAt(address) == null || subject.map().is(address, Area.Use.HEAP)
                            ? subject.names().memoryAt(address)
                            : "memory that the snapshot lacks";
            List<String> notes = verdicts.refused(address, true)
                    .map(reason -> List.of("A word with this value keeps nothing: " + reason + "."))
                    .orElse(List.of());
            return new Explanation(
                    address, null, Addresses.hex(address) + " is in " + where, List.of(), Tally.NONE, List.of(), notes);
        }
        return ofWord(address);
    }

    private Explanation ofCell(long address, int cell) {
        CellState state = reachability.state(cell);
        Range range = subject.heap().range(cell);
        Remarks remarks = new Remarks();
        List<String> notes = remarks.notes();
        List<Step> path = routes.to(cell, remarks);
        if (path.isEmpty() && state != CellState.FREE) {
            notes.addAll(state == CellState.UNREACHABLE ? referrers.inVain(cell) : List.of(ownReason(cell)));
        }
        if (!reachability.anchored().contains(cell)) {
            rulings.explain(word -> range.contains(word.value()), remarks);
        }
        if (address != range.start() && address % subject.wordSize() == 0 && state != CellState.FREE) {
            notes.add("The word at " + Addresses.hex(address) + " " + effect(address) + ".");
        }
        noteSite(address, "It", notes);
        if (showContents && subject.memory().has(range.start(), range.length())) {
            byte[] bytes = subject.memory().bytes(range.start(), (int) Math.min(QUOTED_BYTES, range.length()));
            notes.add("It begins with " + HexFormat.ofDelimiter(" ").formatHex(bytes) + ".");
        }
        String fate =
                switch (state) {
                    case REACHABLE -> "is kept";
                    case POSSIBLE -> "may or may not be kept";
                    case UNREACHABLE -> "is unreachable: the next collection frees it";
                    case FREE -> "is free";
                    case INTERNAL -> "is the collector's own";
                };
        Cell described = new Cell(
                range.start(),
                range.length(),
                subject.heap().kind(cell).name(),
                state,
                subject.names().type(cell));
        WhatIf.Freed freed = state == CellState.REACHABLE ? whatIf.withoutCell(cell) : WhatIf.Freed.NOTHING;
        notes.addAll(0, freed.notes());
        return new Explanation(
                address,
                described,
                Addresses.hex(range.start()) + " (" + subject.names().memoryAt(address) + ") " + fate,
                path,
                freed.atOnce(),
                List.copyOf(remarks.evidence()),
                notes);
    }

    private Explanation ofWord(long address) {
        Word word = Word.at(address, subject.memory().wordOr(address, 0));
        Remarks remarks = new Remarks();
        List<String> notes = remarks.notes();
        Optional<String> rejection = verdicts.rejection(address, word.value());
        int target = subject.heap().cellAt(subject.collector().pointers().mask().apply(word.value()));
        List<Step> path = routes.to(word, remarks);
        if (rejection.isPresent() && target >= 0) {
            CellState state = reachability.state(target);
            Steps.blame(path, path.size() - 1, Step.Link.UNSEEN, "the collector does not follow this");
            notes.add(
                    switch (state) {
                        case REACHABLE -> "Its target is reachable, by other words.";
                        case POSSIBLE -> "Its target may be kept, by something that the snapshot does not show.";
                        case UNREACHABLE, FREE, INTERNAL -> "Its target is " + state.label() + ".";
                    });
        }
        if (rejection.isPresent() && word.value() != 0) {
            rulings.explain(held -> held.address() == address, remarks);
        }
        noteSite(address, "Its memory", notes);
        if (showContents) {
            notes.add("Its value is " + Addresses.hex(word.value()) + ".");
        }
        WhatIf.Freed freed = rejection.isEmpty()
                ? whatIf.withoutWords(Range.ofLength(address, subject.wordSize()))
                : WhatIf.Freed.NOTHING;
        notes.addAll(0, freed.notes());
        if (rejection.isEmpty() && freed.atOnce().objects() == 0 && target >= 0) {
            notes.add(referrers.besides(address, target));
        }
        return new Explanation(
                address,
                null,
                subject.names().word(word) + " " + effect(address),
                path,
                freed.atOnce(),
                List.copyOf(remarks.evidence()),
                notes);
    }

    private void noteSite(long address, String what, List<String> notes) {
        List<Call> calls = subject.sites().of(address);
        if (!calls.isEmpty()) {
            notes.add(calls.stream()
                    .map(Call::toString)
                    .collect(Collectors.joining(", from ", what + " was allocated by ", ".")));
        }
    }

    private String effect(long address) {
        long value = subject.memory().wordOr(address, 0);
        int cell = subject.heap().cellAt(value);
        if (cell >= 0 && reachability.state(cell) == CellState.FREE) {
            return "points to " + Addresses.hex(value) + " (" + subject.names().memoryAt(value) + "), and so dangles";
        }
        return verdicts.rejection(address, value)
                .map(reason -> "keeps nothing, because " + (value == 0 ? "it is zero" : reason))
                .orElseGet(() -> (verdicts.isCertain(address) ? "keeps " : "may keep ") + Addresses.hex(value) + " ("
                        + subject.names()
                                .memoryAt(subject.collector().pointers().mask().apply(value)) + ")");
    }

    /** For a kept cell that no word leads to. */
    private String ownReason(int cell) {
        if (subject.census().uncollectable().contains(cell)) {
            return subject.declarations().isPresent()
                    ? "No root leads to it: only its pin keeps it."
                    : "It is uncollectable, and so a root until the program frees it.";
        }
        if (subject.collector().finalization().registered().stream().anyMatch(finalizer -> finalizer.cell() == cell)) {
            return "No root leads to it, but it has a finalizer, and is kept until that has run.";
        }
        return reachability.state(cell) == CellState.POSSIBLE
                ? "No root that the snapshot shows leads to it; see the limits of `gclens check`."
                : "The collector marks it by a rule of its own.";
    }
}
