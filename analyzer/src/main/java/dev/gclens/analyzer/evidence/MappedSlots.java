package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.MemoryMap;
import dev.gclens.image.Memory;

/** The allocators that programs build on mappings, of which only habits are known. */
record MappedSlots(Memory memory, MemoryMap map) implements Allocator {
    /** One with size classes puts its link into the first word of a freed slot, and leaves the rest as it was. */
    @Override
    public boolean hasTakenBack(Holder holder) {
        long slot = holder.range().start() - memory.wordSize();
        long link = memory.wordOr(slot, -1);
        long alignment = Long.lowestOneBit(slot);
        boolean isDense = holder.words().size() > 1
                && holder.words().get(1).address() - holder.range().start() == memory.wordSize();
        boolean linksToSlot = link == 0 || (map.is(link, Area.Use.MAPPING) && link % Math.min(alignment, 64) == 0);
        return isDense && alignment >= 32 && linksToSlot;
    }
}
