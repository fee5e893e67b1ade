package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import org.jspecify.annotations.Nullable;

/** A member at any depth of a struct, with its offset from the start of that struct. */
record Field(long offset, Type type) {
    private static final int DEEPEST_BASE = 16;

    /** Follows member names, looking into base classes and anonymous members as the language does. */
    static @Nullable Field of(Type type, String... path) {
        Field field = new Field(0, type);
        for (int i = 0; i < path.length && field != null; i++) {
            field = field.member(path[i], 0);
        }
        return field;
    }

    long read(Store store, long owner) {
        return store.number(owner + offset, type.size());
    }

    private @Nullable Field member(String name, int depth) {
        for (Member member : type.members()) {
            if (member.name().equals(name)) {
                return new Field(offset + member.offset(), member.type());
            }
        }
        for (Member member : type.members()) {
            Field inherited = member.name().isEmpty() && depth < DEEPEST_BASE
                    ? new Field(offset + member.offset(), member.type()).member(name, depth + 1)
                    : null;
            if (inherited != null) {
                return inherited;
            }
        }
        return null;
    }
}
