package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Member;
import java.util.Locale;
import java.util.Set;

/** Reads the flag by which a slot of a pool or a table says whether it is in use. Only its name tells it from a count. */
final class Occupancy {
    private static final Set<String> SET_WHILE_IN_USE =
            Set.of("used", "inuse", "live", "alive", "active", "valid", "occupied", "busy", "taken", "allocated");
    private static final Set<String> SET_ONCE_RELEASED =
            Set.of("free", "freed", "released", "deleted", "dead", "unused", "vacant", "tombstone", "nextfree");

    private static final Set<String> FREE_LISTS = Set.of("freelist", "freeslots", "freehead", "firstfree");

    private Occupancy() {}

    /** Whether the record around a pointer is released: by its own flag, or because a free list is the way to it. */
    static boolean isReleased(Store store, View view, long address) {
        Region region = view.region();
        Leaf record = Descent.toRecordAround(store, region, address);
        boolean isSlot = region.isIndexed() || record.start() != region.start();
        if (isSlot) {
            for (Member member : record.type().members()) {
                String name = plain(member.name());
                boolean isFlag = SET_WHILE_IN_USE.contains(name) || SET_ONCE_RELEASED.contains(name);
                long value = isFlag
                        ? store.number(
                                record.start() + member.offset(), member.type().size())
                        : Store.MISSING;
                boolean isCallback =
                        member.type().isPointer() && !member.type().target().isLike(record.type());
                if (value != Store.MISSING && !isCallback && (value == 0) == SET_WHILE_IN_USE.contains(name)) {
                    return true;
                }
            }
        }
        return view.hop() != null
                && FREE_LISTS.contains(plain(view.root().variable().name()));
    }

    /** {@code m_isInUse} becomes {@code inuse}. */
    private static String plain(String name) {
        String word = name.substring(name.startsWith("m_") ? 2 : 0)
                .toLowerCase(Locale.ROOT)
                .replace("_", "");
        return word.substring(word.startsWith("is") ? 2 : 0);
    }
}
