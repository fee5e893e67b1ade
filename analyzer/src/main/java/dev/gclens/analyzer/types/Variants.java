package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import dev.gclens.image.debug.Type;
import org.jspecify.annotations.Nullable;

/** Reads which alternative of an optional or a tagged union is in use. */
final class Variants {
    private Variants() {}

    static long selector(Store store, Type variant, long address) {
        Member selector = variant.members().getFirst();
        return store.number(address + selector.offset(), selector.type().size());
    }

    /** Null if the alternative has no payload, or the selector cannot be read. */
    static @Nullable Member active(Store store, Type variant, long address) {
        long selected = selector(store, variant, address);
        Member otherwise = null;
        for (Member member : variant.members().subList(1, variant.members().size())) {
            if (member.selectedBy().isEmpty()) {
                otherwise = member;
            } else if (member.selectedBy().getAsLong() == selected) {
                return member;
            }
        }
        return selected == Store.MISSING ? null : otherwise;
    }
}
