package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.retention.Source.Standing;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Origin;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names the words of one root: by debug information, else by symbol, else by frame, thread or offset. */
final class SourceNames {
    /** So many of a variable's references are told apart by field. Spelling out millions would take seconds. */
    private static final int MAX_SPELLED = 1024;

    /** Static data without symbols is named word by word only if it has few references, and so no large array. */
    private static final int MAX_OFFSETS = 32;

    private final Subject subject;
    private final Root root;
    private final boolean byOffset;
    private Range variable = Range.EMPTY;
    private int spelled;
    private @Nullable Source rest;

    SourceNames(Subject subject, Root root, int references) {
        this.subject = subject;
        this.root = root;
        this.byOffset = root.kind() == RootKind.STATIC_DATA && references <= MAX_OFFSETS;
    }

    /** Words come in address order. */
    Source of(Word word) {
        if (!variable.contains(word.address())) {
            spelled = 0;
            rest = null;
        }
        if (rest != null) {
            return rest;
        }
        Optional<TypedWord> typed = word.typedBy(subject.types());
        return typed.isPresent() ? typed(typed.get()) : untyped(word);
    }

    private Source typed(TypedWord word) {
        Origin origin = word.origin();
        boolean isLocal = origin.kind() == Origin.Kind.LOCAL;
        String scope = isLocal ? origin.function() + "::" : "";
        String name = scope + word.expression().withoutIndices();
        Standing standing = isLocal ? Standing.LOCAL : Standing.GLOBAL;
        variable = word.object();
        if (++spelled == MAX_SPELLED) {
            int index = name.indexOf("[]");
            rest = new Source(index < 0 ? scope + origin.name() : name.substring(0, index + 2), standing, true);
        }
        return new Source(name, standing, name.contains("[]"));
    }

    private Source untyped(Word word) {
        Optional<Symbol> symbol = word.register() == null ? subject.symbols().at(word.address()) : Optional.empty();
        if (symbol.isPresent()) {
            String name = Names.withoutSerialNumber(symbol.get().displayName());
            if (symbol.get().size() > Names.STEADY_SIZE) {
                variable = symbol.get().range();
                rest = new Source(name, Standing.GLOBAL, true);
                return rest;
            }
            long offset = word.address() - symbol.get().start();
            return new Source(Addresses.withOffset(name, offset), Standing.GLOBAL, false);
        }
        if (root.thread() != null) {
            String place = word.slotBy(subject.types())
                    .filter(slot -> !slot.function().isEmpty())
                    .map(slot -> "frame of " + slot.function() + "()")
                    .orElse("stack of " + subject.names().thread(root.thread().id()));
            return new Source(place, Standing.UNNAMED, true);
        }
        if (byOffset) {
            return new Source(subject.symbols().describe(word.address()), Standing.GLOBAL, false);
        }
        return switch (root.kind()) {
            case COLLECTOR -> Sources.COLLECTOR;
            case STATIC_DATA -> new Source(subject.names().origin(word), Standing.GLOBAL, true);
            default -> new Source(root.name(), root.kind() == RootKind.HOOK ? Standing.LOCAL : Standing.GLOBAL, true);
        };
    }
}
