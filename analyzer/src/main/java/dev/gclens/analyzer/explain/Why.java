package dev.gclens.analyzer.explain;

import dev.gclens.analyzer.marking.Paths;
import dev.gclens.analyzer.marking.Stages;
import dev.gclens.analyzer.marking.Suspicion;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Steps;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Place;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.manifest.NamedRange;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Explains an object, a word or a variable. */
public final class Why {
    private static final int MAX_MENTIONS = 5;
    private static final int QUOTED_BYTES = 64;

    private final Stages stages;
    private final Subject subject;
    private final Paths paths;
    private final Verdicts verdicts;
    private final WhatIf whatIf;
    private final boolean showContents;

    public Why(Stages stages, boolean showContents) {
        this.stages = stages;
        this.subject = stages.subject();
        this.paths = new Paths(stages);
        this.verdicts = new Verdicts(stages);
        this.whatIf = new WhatIf(stages);
        this.showContents = showContents;
    }

    /**
     * Explains an address, written in hex with or without {@code 0x}, or a variable.
     *
     * @throws SnapshotException if it is neither
     */
    public Explanation of(String subjectText) {
        String text = subjectText.strip();
        boolean prefixed = text.regionMatches(true, 0, "0x", 0, 2);
        Optional<Explanation> variable = prefixed ? Optional.empty() : ofVariable(text);
        return variable.orElseGet(() -> {
            try {
                return ofAddress(Long.parseUnsignedLong(prefixed ? text.substring(2) : text, 16));
            } catch (NumberFormatException notHex) {
                throw new SnapshotException(
                        "`" + text
                                + "` is neither an address in hex nor a variable that the symbols or the debug information know: give an address such as 0x7f3a2c000040",
                        notHex);
            }
        });
    }

    private Optional<Explanation> ofVariable(String name) {
        Optional<NamedRange> stated = subject.declarations().flatMap(declarations -> declarations.placeCalled(name));
        if (stated.isPresent()) {
            return Optional.of(ofAddress(stated.get().range().start()));
        }
        Optional<Place> place = subject.types().variable(name);
        if (place.isEmpty()) {
            OptionalLong address = subject.symbols().addressOf(name);
            return address.isPresent() ? Optional.of(ofWord(address.getAsLong())) : Optional.empty();
        }
        long address = place.get().address();
        OptionalLong target = place.get().pointsTo();
        if (address != 0 && (target.isEmpty() || place.get().size() == subject.wordSize())) {
            return Optional.of(ofWord(address));
        }
        return Optional.of(ofAddress(target.orElseThrow(() -> new SnapshotException(
                "`" + name + "` lives in registers and is no pointer: ask about one of its fields"))));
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
                    address, null, Addresses.hex(address) + " is in " + where, List.of(), Tally.NONE, notes);
        }
        return ofWord(address);
    }

    private Explanation ofCell(long address, int cell) {
        CellState state = stages.state(cell);
        Range range = subject.heap().range(cell);
        Optional<Trail> trail =
                state == CellState.FREE || state == CellState.UNREACHABLE ? Optional.empty() : paths.to(cell);
        List<String> notes = new ArrayList<>();
        List<Step> path = trail.map(found -> steps(found, notes)).orElse(List.of());
        if (trail.isEmpty() && state != CellState.FREE) {
            notes.addAll(state == CellState.UNREACHABLE ? mentions(cell) : List.of(ownReason(cell)));
        }
        if (address != range.start() && address % subject.wordSize() == 0 && state != CellState.FREE) {
            notes.add("The word at " + Addresses.hex(address) + " " + effect(address) + ".");
        }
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
        Tally retained = state == CellState.REACHABLE ? whatIf.withoutCell(cell) : Tally.NONE;
        return new Explanation(
                address,
                described,
                Addresses.hex(range.start()) + " (" + subject.names().memoryAt(address) + ") " + fate,
                path,
                retained,
                notes);
    }

    private Explanation ofWord(long address) {
        Word word = Word.at(address, subject.memory().wordOr(address, 0));
        List<String> notes = new ArrayList<>();
        Optional<String> rejection = verdicts.rejection(address, word.value());
        int target = subject.heap().cellAt(subject.collector().pointers().mask().apply(word.value()));
        List<Step> path = new ArrayList<>(steps(paths.to(word), notes));
        if (rejection.isPresent() && target >= 0) {
            Steps.blame(path, path.size() - 1, Step.Link.UNSEEN, "the collector does not follow this");
            notes.add("Its target is " + stages.state(target).label()
                    + (stages.state(target) == CellState.REACHABLE ? ", by other words." : "."));
        }
        if (showContents) {
            notes.add("Its value is " + Addresses.hex(word.value()) + ".");
        }
        Tally retained = rejection.isEmpty() ? whatIf.withoutWord(address) : Tally.NONE;
        if (rejection.isEmpty() && retained.objects() == 0) {
            notes.add("Nothing would be freed without it: other words keep its target too.");
        }
        return new Explanation(
                address, null, subject.names().word(word) + " " + effect(address), path, retained, notes);
    }

    private String effect(long address) {
        long value = subject.memory().wordOr(address, 0);
        return verdicts.rejection(address, value)
                .map(reason -> "keeps nothing, because " + reason)
                .orElseGet(() -> "keeps " + Addresses.hex(value) + " ("
                        + subject.names()
                                .memoryAt(subject.collector().pointers().mask().apply(value)) + ")");
    }

    /** The path, with its doubtful words marked and explained. */
    private List<Step> steps(Trail trail, List<String> notes) {
        List<Step> steps = new ArrayList<>(Steps.of(subject, trail));
        for (Word word : trail.words()) {
            Suspicion suspicion = suspicion(word);
            if (suspicion != null) {
                int position = steps.size() - 1;
                while (position > 0 && steps.get(position).address() != word.address()) {
                    position--;
                }
                Steps.blame(
                        steps,
                        position == 0 ? steps.size() - 1 : position,
                        Step.Link.DOUBTFUL,
                        "this is not a reference");
                notes.add(suspicion.evidence());
            }
        }
        return steps;
    }

    private @Nullable Suspicion suspicion(Word word) {
        long target = subject.collector().pointers().resolveEagerly(word.value());
        int holder = subject.heap().cellAt(word.address());
        if (target < 0 || holder >= 0) {
            return target < 0 ? null : stages.doubts().of(holder, word.address(), target);
        }
        return subject.collector().roots().stream()
                .filter(root -> word.register() == null
                        ? root.range().contains(word.address())
                        : word.equals(Word.of(root, 0, word.value())))
                .findFirst()
                .map(root -> stages.doubts().of(root, word.address(), target))
                .orElse(null);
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
        return stages.state(cell) == CellState.POSSIBLE
                ? "No root that the snapshot shows leads to it; see the limits of `gclens check`."
                : "The collector marks it by a rule of its own.";
    }

    /** The words that point to a cell without keeping it. */
    private List<String> mentions(int cell) {
        List<String> notes = new ArrayList<>();
        long[] count = {0};
        for (Area area : subject.map().areas()) {
            if (area.use() != Area.Use.COLLECTOR) {
                subject.memory().forEachWordIn(area.range(), subject.heap().range(cell), (slot, value) -> {
                    if (count[0]++ < MAX_MENTIONS) {
                        notes.add(subject.names().word(Word.at(slot, value)) + " (" + Addresses.hex(slot)
                                + ") points to it, but "
                                + verdicts.rejection(slot, value).orElse("it is cleared as a weak link") + ".");
                    }
                });
            }
        }
        if (count[0] == 0 || count[0] > MAX_MENTIONS) {
            notes.add(
                    count[0] == 0
                            ? "No word of the process points to it."
                            : "So do " + Quantities.count(count[0] - MAX_MENTIONS, "more word") + ".");
        }
        return notes;
    }
}
