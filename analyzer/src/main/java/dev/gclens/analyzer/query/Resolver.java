package dev.gclens.analyzer.query;

import dev.gclens.analyzer.explain.Why;
import dev.gclens.analyzer.retention.ObjectTypes;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.types.Place;
import dev.gclens.image.Addresses;
import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import dev.gclens.image.symbol.Symbol;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the memory that a user means by an address, a variable, or a way on from either. */
record Resolver(Subject subject, ObjectTypes types, RuntimeVariables runtime) {
    private static final Pattern FROM_ADDRESS = Pattern.compile("(0[xX]\\p{XDigit}+)([-.\\[].*)");

    /** A step through a word that has no name. */
    private static final Pattern BY_OFFSET = Pattern.compile("(.+)->\\+(\\d{1,15})");

    private static final int LONGEST = 4096;

    /** The type's name is empty unless an expression gave it. */
    record Piece(Range range, String typeName) {}

    Piece of(String text) {
        return find(text).orElseThrow(() -> Why.unknown(text.strip()));
    }

    /** A pointer stands for what it points to. */
    Optional<Piece> find(String typed) {
        String text = typed.strip();
        if (text.length() > LONGEST) {
            return Optional.empty();
        }
        Matcher step = BY_OFFSET.matcher(text);
        if (step.matches()) {
            return find(step.group(1))
                    .flatMap(piece ->
                            around(subject.memory().wordOr(piece.range.start() + Long.parseLong(step.group(2)), 0)));
        }
        Matcher way = FROM_ADDRESS.matcher(text);
        if (way.matches()) {
            return address(way.group(1))
                    .flatMap(start -> subject.types().from(start, way.group(2), types.byCell()))
                    .flatMap(this::at);
        }
        Optional<Piece> variable = text.regionMatches(true, 0, "0x", 0, 2) ? Optional.empty() : variable(text);
        return variable.or(() -> address(text).flatMap(this::around));
    }

    private static Optional<Long> address(String hex) {
        return Addresses.parse(hex).stream().boxed().findFirst();
    }

    private Optional<Piece> variable(String name) {
        return subject.declarations()
                .flatMap(stated -> stated.placeCalled(name))
                .map(place -> followed(place.range()))
                .or(() -> subject.types().variable(name).flatMap(this::at))
                .or(() -> subject.symbols().named(name).map(symbol -> followed(symbol.range())))
                .or(() -> runtime.cellOf(name).map(cell -> new Piece(subject.body(cell), "")));
    }

    private Piece followed(Range variable) {
        long value = variable.length() == subject.wordSize() ? subject.memory().wordOr(variable.start(), 0) : 0;
        return Optional.of(value)
                .filter(subject.sites()::isAllocated)
                .flatMap(this::around)
                .orElse(new Piece(variable, ""));
    }

    private Optional<Piece> at(Place place) {
        Optional<Piece> itself = Optional.of(new Piece(Range.ofLength(place.address(), place.size()), place.typeName()))
                .filter(_ -> place.address() != 0);
        boolean isPointer =
                place.pointsTo().isPresent() && (place.address() == 0 || place.size() == subject.wordSize());
        return isPointer ? around(place.pointsTo().getAsLong()).or(() -> itself) : itself;
    }

    /** The object, chunk or variable that an address lies in, or else the rest of its mapping. */
    Optional<Piece> around(long address) {
        Mapping mapping = subject.memory().mappingAt(address);
        if (mapping == null) {
            return Optional.empty();
        }
        int cell = subject.heap().cellAt(address);
        int chunk = subject.malloc().chunkAt(address);
        Range range = cell >= 0
                ? subject.body(cell)
                : chunk >= 0
                        ? subject.chunk(chunk)
                        : subject.symbols().at(address).map(Symbol::range).orElse(new Range(address, mapping.end()));
        return Optional.of(new Piece(range, ""));
    }
}
