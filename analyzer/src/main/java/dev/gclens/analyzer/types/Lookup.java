package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import dev.gclens.image.debug.Variable;
import dev.gclens.image.debug.dwarf.TypeKind;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Evaluates an expression that a user typed: a variable, and then members, indices and dereferences. */
final class Lookup {
    private static final int LONGEST_INDEX = 15;

    private final Store store;
    private final Layouts layouts;
    private String rest;
    private long address;
    private Type type;

    private Lookup(Store store, Layouts layouts, long address, Type type, String rest) {
        this.store = store;
        this.layouts = layouts;
        this.rest = rest;
        this.address = address;
        this.type = type;
    }

    /** Of several variables with one name, {@code function::name} picks one; else the first that fits is taken. */
    static Optional<Place> of(String typed, List<RootVariable> roots, Store store, Layouts layouts) {
        String expression = typed.replace(" ", "");
        int stars = 0;
        while (expression.startsWith("*", stars)) {
            stars++;
        }
        String path = expression.substring(stars) + ".*".repeat(stars);
        for (RootVariable root : roots) {
            Variable variable = root.variable();
            for (String name : List.of(variable.name(), variable.function() + "::" + variable.name())) {
                if (path.startsWith(name) && wordLength(path.substring(name.length())) == 0) {
                    Lookup lookup =
                            new Lookup(store, layouts, root.address(), variable.type(), path.substring(name.length()));
                    if (lookup.evaluate()) {
                        return Optional.of(lookup.place());
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** The expression goes on from the region as it would from a pointer to it. */
    static Optional<Place> from(Region region, String typed, Store store, Layouts layouts) {
        Lookup lookup = new Lookup(store, layouts, region.start(), region.element(), typed.replaceFirst("^->", "."));
        boolean isInside = !lookup.take("[")
                || (lookup.index(region.start(), region.element()) && region.contains(lookup.address));
        return isInside && lookup.evaluate() ? Optional.of(lookup.place()) : Optional.empty();
    }

    private boolean evaluate() {
        while (!rest.isEmpty()) {
            unwrapSmartPointer();
            if (!step()) {
                return false;
            }
        }
        unwrapSmartPointer();
        return true;
    }

    private boolean step() {
        if (type.kind() == TypeKind.REFERENCE) {
            return dereference();
        }
        for (Contents.Buffer buffer : buffers()) {
            if (take(buffer.label() + "[")) {
                Region region = buffer.region();
                return index(region.start(), region.element()) && region.contains(address);
            }
        }
        if (take(".*")) {
            return dereference();
        }
        if (rest.startsWith("->") || (rest.startsWith(".") && type.isPointer() && !rest.startsWith(".?"))) {
            rest = "." + rest.substring(rest.startsWith("->") ? 2 : 1);
            return dereference();
        }
        if (take("[")) {
            if (type.kind() == TypeKind.ARRAY) {
                return index(address, type.target());
            }
            return type.isPointer() && store.word(address) > 0 && index(store.word(address), type.target());
        }
        if (take(".?")) {
            return type.kind() != TypeKind.VARIANT || member("?");
        }
        return take(".") && member(takeWord());
    }

    private boolean member(String name) {
        Field field = name.isEmpty() ? null : Field.of(type, name);
        if (field != null) {
            address += field.offset();
            type = field.type();
        }
        return field != null;
    }

    private boolean index(long start, Type element) {
        String digits = takeWord();
        if (digits.isEmpty()
                || digits.length() > LONGEST_INDEX
                || !digits.chars().allMatch(digit -> digit >= '0' && digit <= '9')) {
            return false;
        }
        address = start + Long.parseLong(digits) * element.size();
        type = element;
        return take("]");
    }

    private void unwrapSmartPointer() {
        boolean isSmart = CContainers.isSmartPointer(type);
        for (int depth = 0;
                isSmart
                        && depth < Layouts.DEEPEST_NESTING
                        && !layouts.of(type).parts().isEmpty();
                depth++) {
            Member inner = layouts.of(type).parts().getFirst();
            address += inner.offset();
            type = inner.type();
        }
    }

    private boolean dereference() {
        long value = type.isPointer() ? store.word(address) : 0;
        if (value <= 0) {
            return false;
        }
        Region target = layouts.target(type, value);
        address = target == null ? value : target.start();
        type = target == null ? type.target() : target.element();
        return true;
    }

    private Place place() {
        List<Contents.Buffer> buffers = buffers();
        long target = type.isPointer() ? store.word(address) : Store.MISSING;
        target = buffers.isEmpty() ? target : buffers.getFirst().region().start();
        OptionalLong pointsTo = target == Store.MISSING ? OptionalLong.empty() : OptionalLong.of(target);
        return new Place(store.real(address), type.size(), type.name(), pointsTo);
    }

    private List<Contents.Buffer> buffers() {
        ContainerLayout container = layouts.of(type).container();
        Contents contents = container == null ? null : container.read(address);
        return contents == null ? List.of() : contents.buffers();
    }

    private boolean take(String text) {
        boolean found = rest.startsWith(text);
        rest = found ? rest.substring(text.length()) : rest;
        return found;
    }

    private String takeWord() {
        String word = rest.substring(0, wordLength(rest));
        rest = rest.substring(word.length());
        return word;
    }

    private static int wordLength(String text) {
        int length = 0;
        while (length < text.length() && Character.isJavaIdentifierPart(text.charAt(length))) {
            length++;
        }
        return length;
    }
}
