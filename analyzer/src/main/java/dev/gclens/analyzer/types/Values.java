package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import dev.gclens.image.debug.Type;

/** Reads the value at an address of a typed region. */
final class Values {
    private static final int LONGEST_TEXT = 200;

    private Values() {}

    static TypedValue at(Store store, Region region, long address) {
        if (region.isBytes()) {
            return new TypedValue(region.range(), "", region.typeName(), Role.UNKNOWN, "");
        }
        Leaf leaf = Descent.toWholeValue(store, region, address);
        Type type = leaf.type();
        long end = leaf.start() + type.size();
        // Beyond its type, an open array goes on to the end of its object.
        Range range = new Range(leaf.start(), end > address ? end : region.end());
        String text =
                switch (leaf.role()) {
                    case NUMBER, POINTER_SIZED_INTEGER -> number(type, store.number(leaf.start(), type.size()));
                    case TEXT ->
                        store.memory()
                                .text(leaf.start(), (int) Math.min(range.length(), LONGEST_TEXT))
                                .map(string -> '"' + string + '"')
                                .orElse("");
                    default -> "";
                };
        return new TypedValue(range, leaf.path().toString(), type.name(), leaf.role(), text);
    }

    private static String number(Type type, long bits) {
        int unused = (int) (Long.SIZE - Byte.SIZE * type.size());
        return unused < 0
                ? ""
                : switch (type.definedName()) {
                    case "double", "f64", "Float64" -> Double.toString(Double.longBitsToDouble(bits));
                    case "float", "f32", "Float32" -> Float.toString(Float.intBitsToFloat((int) bits));
                    default ->
                        type.constant(bits)
                                .orElse(
                                        type.definedName().matches("[uU].*|.*unsigned.*")
                                                ? Long.toUnsignedString(bits)
                                                : Long.toString(bits << unused >> unused));
                };
    }
}
