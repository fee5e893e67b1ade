package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.malloc.ZigSlots;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The allocators that programs build on mappings. Zig's records are read, and of others only habits are known. */
final class MappedSlots implements Allocator {
    private final Subject subject;
    private @Nullable ZigSlots zig;

    MappedSlots(Subject subject) {
        this.subject = subject;
    }

    @Override
    public boolean isReleased(long slot) {
        return zig().isReleased(slot);
    }

    @Override
    public boolean hasStrayPointers() {
        return zig().reusesSlots();
    }

    /** One with size classes puts its link into the first word of a freed slot, and leaves the rest as it was. */
    @Override
    public boolean hasTakenBack(Holder holder) {
        int word = subject.wordSize();
        long slot = holder.range().start() - word;
        long link = subject.memory().wordOr(slot, -1);
        long alignment = Long.lowestOneBit(slot);
        boolean isDense = holder.words().size() > 1
                && holder.words().get(1).address() - holder.range().start() == word;
        boolean linksToSlot =
                link == 0 || (subject.map().is(link, Area.Use.MAPPING) && link % Math.min(alignment, 64) == 0);
        return isDense && alignment >= 32 && linksToSlot;
    }

    private ZigSlots zig() {
        if (zig == null) {
            List<Range> variables = subject.collector().roots().stream()
                    .filter(root -> root.kind() == RootKind.STATIC_DATA || root.kind() == RootKind.STACK)
                    .map(Root::range)
                    .toList();
            List<Range> others = subject.map().areas().stream()
                    .filter(area -> area.use() != Area.Use.MAPPING)
                    .map(Area::range)
                    .toList();
            zig = new ZigSlots(subject.image(), variables, new RangeSet(others));
        }
        return zig;
    }
}
