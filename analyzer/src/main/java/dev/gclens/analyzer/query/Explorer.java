package dev.gclens.analyzer.query;

import dev.gclens.analyzer.explain.Referrers;
import dev.gclens.analyzer.explain.Verdicts;
import dev.gclens.analyzer.marking.Reachability;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Inspection;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.Match;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.retention.ObjectTypes;
import dev.gclens.analyzer.retention.RetainedSizes;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.TypedValue;
import dev.gclens.image.Range;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.model.LibgcCode;
import dev.gclens.model.heap.CellSet;
import dev.gclens.model.heap.Heap;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers questions about single objects. The first that needs the dominator tree builds it for all the others. */
public final class Explorer {
    final Subject subject;
    final Reachability reachability;
    final ObjectTypes types;
    final Verdicts verdicts;
    private final Supplier<RetainedSizes> sizes;
    private final Resolver resolver;
    private final boolean showsContents;
    private @Nullable List<String> variables;

    public Explorer(
            Subject subject,
            Reachability reachability,
            ObjectTypes types,
            Supplier<RetainedSizes> sizes,
            boolean showsContents) {
        this.subject = subject;
        this.reachability = reachability;
        this.types = types;
        this.sizes = sizes;
        this.showsContents = showsContents;
        this.verdicts = new Verdicts(subject, reachability);
        this.resolver = new Resolver(subject, types, new RuntimeVariables(reachability, sizes));
    }

    /** Up to {@code rows} fields from an offset on, and as many referrers. */
    public Inspection show(String what, long from, int rows) {
        Resolver.Piece piece = resolver.of(what);
        Range range = piece.range();
        if (from < 0 || from >= Math.max(1, range.length())) {
            throw new SnapshotException("`" + what + "` has " + Quantities.count(range.length(), "byte")
                    + ", so no field is at offset " + from);
        }
        int cell = subject.heap().cellAt(range.start());
        boolean isObject = cell >= 0 && range.equals(subject.body(cell));
        FieldPage page = new FieldPage(this, range, from, rows, showsContents);
        Referrers.Found referrers =
                Referrers.into(subject, isObject ? subject.heap().range(cell) : range, this::isInUse, rows);
        String description = piece.typeName().isEmpty()
                ? describe(range.start())
                : piece.typeName() + ", " + Quantities.bytes(range.length()) + ", in " + describe(range.start());
        return new Inspection(
                what.strip().matches("0[xX]\\p{XDigit}+") ? "" : what.strip(),
                range.start(),
                range.length(),
                description,
                cell < 0 ? null : cell(cell, isObject),
                isObject ? retainer(cell) : null,
                subject.sites().of(range.start()),
                page.fields(),
                page.next(),
                page.contents(),
                referrers.first().stream().map(this::referrer).toList(),
                referrers.count());
    }

    /** The address that {@link #show} would show, if there is one. */
    public Optional<Long> addressOf(String what) {
        return resolver.find(what).map(piece -> piece.range().start());
    }

    public Listing objects(ObjectQuery query) {
        return new Selection(this, query);
    }

    /** What the text denotes, and then the types and the variables in whose names it occurs, whatever its case. */
    public List<Match> search(String text) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        List<Match> matches = new ArrayList<>();
        resolver.find(text)
                .ifPresent(piece -> matches.add(
                        new Match(Match.Kind.OBJECT, text.strip(), piece.range().length())));
        Stream.concat(
                        types.rows().stream()
                                .map(row -> new Match(
                                        Match.Kind.TYPE,
                                        row.name(),
                                        row.reachable().bytes())),
                        variables().stream().map(name -> new Match(Match.Kind.VARIABLE, name, 0)))
                .filter(match -> match.name().toLowerCase(Locale.ROOT).contains(wanted))
                .forEach(matches::add);
        return matches;
    }

    /** The names of the first fields of an object or a variable. */
    public List<String> fieldsOf(String what, int rows) {
        return resolver.find(what).stream()
                .flatMap(piece -> new FieldPage(this, piece.range(), 0, rows, false).fields().stream())
                .map(Inspection.Field::name)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    RetainedSizes sizes() {
        return sizes.get();
    }

    Cell cell(int cell, boolean withRetained) {
        Heap heap = subject.heap();
        return new Cell(
                heap.address(cell),
                heap.size(cell),
                heap.kind(cell).name(),
                reachability.state(cell),
                types.of(cell),
                withRetained ? OptionalLong.of(sizes().bytes(cell)) : OptionalLong.empty());
    }

    String describe(long address) {
        int cell = subject.heap().cellAt(address);
        return cell >= 0 && subject.census().isAllocated(cell)
                ? subject.names().object(cell, types.of(cell))
                : subject.names().memoryAt(address);
    }

    /** A part of an object, or memory outside the heap, stands for the objects that it points to. */
    CellSet below(String retainer, boolean directly) {
        return sizes().belowRoot(retainer.strip(), directly).orElseGet(() -> {
            Range range = resolver.of(retainer).range();
            int cell = subject.heap().cellAt(range.start());
            CellSet tops = subject.heap().noCells();
            if (cell >= 0 && range.equals(subject.body(cell))) {
                tops.add(cell);
                return sizes().below(tops, directly);
            }
            subject.memory().forEachWord(range, (_, value) -> {
                int target = subject.heap().cellAt(value);
                if (target >= 0 && sizes().retainer(target) == cell) {
                    tops.add(target);
                }
            });
            return directly ? tops : sizes().below(tops, false);
        });
    }

    private Inspection.@Nullable Link retainer(int cell) {
        int retainer = sizes().retainer(cell);
        return retainer >= 0
                ? link(subject.body(retainer).start())
                : sizes().root(cell).map(name -> new Inspection.Link(0, name)).orElse(null);
    }

    private Inspection.Link link(long address) {
        return new Inspection.Link(address, describe(address));
    }

    /** What a free cell or a free chunk still has in it is nobody's. */
    private boolean isInUse(long slot) {
        int cell = subject.heap().cellAt(slot);
        return cell >= 0
                ? reachability.state(cell) != CellState.FREE
                : !subject.map().is(slot, Area.Use.HEAP)
                        && (!subject.map().is(slot, Area.Use.MALLOC)
                                || subject.malloc().chunkAt(slot) >= 0);
    }

    private Inspection.Referrer referrer(Word word) {
        if (word.register() != null) {
            return new Inspection.Referrer(
                    0,
                    subject.names().label(word),
                    new Inspection.Link(0, subject.names().origin(word)),
                    "");
        }
        long slot = word.address();
        long start = resolver.around(slot).map(piece -> piece.range().start()).orElse(slot);
        boolean isAllocated = subject.sites().isAllocated(slot);
        String name = isAllocated
                ? subject.types()
                        .valueAt(slot, types.byCell())
                        .map(TypedValue::name)
                        .filter(field -> !field.isEmpty())
                        .orElse("+" + (slot - start))
                : word.typedBy(subject.types())
                        .map(typed -> typed.expression().toString())
                        .orElse(subject.names().label(word));
        return new Inspection.Referrer(
                slot,
                name,
                isAllocated
                        ? link(start)
                        : new Inspection.Link(start, subject.names().origin(word)),
                verdicts.rejection(slot, word.value()).orElse(""));
    }

    private List<String> variables() {
        if (variables == null) {
            Stream<String> symbols = subject.image().modules().stream()
                    .filter(module -> !Area.isSystem(module))
                    .flatMap(module -> subject.symbols().all(module, name -> !LibgcCode.isOwnName(name)).stream())
                    .filter(symbol -> symbol.size() > 0 && subject.map().is(symbol.start(), Area.Use.STATIC_DATA))
                    .map(Symbol::name);
            variables = Stream.of(subject.types().variables(), symbols, resolver.runtime().names().stream())
                    .flatMap(names -> names)
                    .distinct()
                    .sorted()
                    .toList();
        }
        return variables;
    }
}
