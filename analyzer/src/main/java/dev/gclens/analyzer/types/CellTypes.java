package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongToIntFunction;
import org.jspecify.annotations.Nullable;

/** The type of each cell of a heap, in two bytes a cell. Type 0 is the unknown one. */
public final class CellTypes {
    private final int cellCount;
    private final LongToIntFunction cellAt;
    private char[] typeByCell = new char[0];
    private final List<String> names = new ArrayList<>(List.of(""));
    private final Map<String, Integer> typeByName = new HashMap<>();

    /** For the types that debug information gave. */
    private final Map<Integer, Region> examples = new HashMap<>();

    /** Takes no memory for cells until one has a type. */
    CellTypes(int cellCount, LongToIntFunction cellAt) {
        this.cellAt = cellAt;
        this.cellCount = cellCount;
    }

    public int typeOf(int cell) {
        return cell < typeByCell.length ? typeByCell[cell] : 0;
    }

    /** All types are below this number. */
    public int count() {
        return names.size();
    }

    public String name(int type) {
        return names.get(type);
    }

    /** Once two bytes can hold no more, further names share the last type. */
    public int typeNamed(String name) {
        return typeByName.computeIfAbsent(names.size() < Character.MAX_VALUE ? name : "other types", fresh -> {
            names.add(fresh);
            return names.size() - 1;
        });
    }

    public void set(int cell, int type) {
        if (typeByCell.length == 0) {
            typeByCell = new char[cellCount];
        }
        typeByCell[cell] = (char) type;
    }

    void describe(int type, Region example) {
        examples.putIfAbsent(type, example);
    }

    /** How a cell is laid out, going by another of its type. */
    @Nullable
    Region region(Range body) {
        int cell = cellAt.applyAsInt(body.start());
        Region example = cell < 0 ? null : examples.get(typeOf(cell));
        if (example == null || example.element().size() == 0) {
            return null;
        }
        long count = body.length() / example.element().size();
        return !example.isIndexed()
                ? Region.single(body.start(), body.end(), example.element(), Region.Shape.POINTEE, false)
                : Region.elements(body.start(), example.element(), count, count, 0);
    }
}
