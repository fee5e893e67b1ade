package dev.gclens.analyzer.evidence;

import dev.gclens.analyzer.lists.Longs;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Compares a holder with the allocations that are like it, most of which point to nothing and so were never holders. A
 * field has a pointer in nearly all its records, and a leftover in few.
 */
final class Peers {
    /** Larger allocations are arrays, which seldom have one size. */
    private static final long MAX_RECORD = 2048;

    private final Memory memory;
    private final Targets targets;
    private final Referrers referrers;
    private final Fields fields;
    private final Allocator allocator;
    private final Consumer<Consumer<Range>> allocations;
    private final Map<Long, Longs> startsBySize = new HashMap<>();
    private final Map<Likeness, Longs> families = new HashMap<>();
    private final Map<Map.Entry<Likeness, Long>, Share> shares = new HashMap<>();

    /** Ways in which allocations of one size can be alike. */
    private enum Trait {
        SIZE,
        OWNER,
        OWNER_AND_HEADER,
        HEADER,
        TAG
    }

    private record Likeness(long size, Trait trait, long value, long header) {}

    /**
     * What alike allocations have at one offset.
     *
     * @param pointing how many have an address in the heap there
     * @param intact how many have that of an object that is still there
     */
    record Share(long records, long pointing, long intact) {
        private static final int LEAST_TO_PROVE = 8;
        private static final int LEAST_TO_REFUTE = 16;
        private static final double NEGLIGIBLE = 1e-6;

        /** Whether nearly all point to objects, which chance would not bring about in any of the {@code families} tried. */
        boolean isBeyondChance(Share all, int families) {
            double rate = (all.intact - intact + 1.0) / (all.records - records + 10);
            return intact >= LEAST_TO_PROVE
                    && 4 * intact >= 3 * records
                    && Math.pow(rate, (double) intact) * families < NEGLIGIBLE;
        }

        boolean isRare() {
            return records >= LEAST_TO_REFUTE && 4 * pointing < records;
        }
    }

    /** {@code allocations} visits all that the allocator has handed out. */
    Peers(
            Targets targets,
            Referrers referrers,
            Fields fields,
            Allocator allocator,
            Consumer<Consumer<Range>> allocations) {
        this.memory = fields.memory();
        this.targets = targets;
        this.referrers = referrers;
        this.fields = fields;
        this.allocator = allocator;
        this.allocations = allocations;
    }

    /** The best share of alike records that have a pointer where this holder has, if it is beyond chance. */
    Optional<Share> beyondChance(Range holder, long slot) {
        long offset = slot - holder.start();
        Share all = share(holder, Trait.SIZE, offset);
        // At the first word, to be alike in that word would be to be alike in the very thing asked.
        List<Trait> traits = offset == 0
                ? List.of(Trait.OWNER, Trait.SIZE)
                : List.of(Trait.OWNER_AND_HEADER, Trait.TAG, Trait.HEADER);
        return traits.stream()
                .map(trait -> share(holder, trait, offset))
                .filter(share -> share.isBeyondChance(all, families.size()))
                .findFirst();
    }

    /** Whether few of the closest peers that are numerous enough to tell have a pointer where this holder has. */
    boolean isRare(Range holder, long slot) {
        long offset = slot - holder.start();
        return share(holder, offset == 0 ? Trait.OWNER : Trait.OWNER_AND_HEADER, offset)
                .isRare();
    }

    private Share share(Range holder, Trait trait, long offset) {
        if (holder.length() > MAX_RECORD) {
            return new Share(0, 0, 0);
        }
        sort(holder.length());
        return shares.computeIfAbsent(Map.entry(likeness(holder, trait), offset), key -> count(key.getKey(), offset));
    }

    private Share count(Likeness likeness, long offset) {
        Longs starts = families.getOrDefault(likeness, new Longs());
        long pointing = 0;
        long intact = 0;
        for (int i = 0; i < starts.size(); i++) {
            Range record = Range.ofLength(starts.get(i), likeness.size);
            long value = memory.wordOr(record.start() + offset, 0);
            // The room that a string leaves unwritten is in the same place in all alike records.
            if (targets.of(value) != Target.NONE
                    && !allocator.isLink(record, record.start() + offset, value)
                    && !fields.includeText(Range.ofLength(record.start(), offset))) {
                pointing++;
                intact += targets.isIntact(value) ? 1 : 0;
            }
        }
        return new Share(starts.size(), pointing, intact);
    }

    /** Puts the allocations of one size into their families, unless that has been done. */
    private void sort(long size) {
        if (startsBySize.isEmpty() && families.isEmpty()) {
            allocations.accept(each -> {
                if (each.length() <= MAX_RECORD) {
                    startsBySize
                            .computeIfAbsent(each.length(), _ -> new Longs())
                            .add(each.start());
                }
            });
        }
        Longs starts = startsBySize.remove(size);
        for (int i = 0; starts != null && i < starts.size(); i++) {
            for (Trait trait : Trait.values()) {
                families.computeIfAbsent(likeness(Range.ofLength(starts.get(i), size), trait), _ -> new Longs())
                        .add(starts.get(i));
            }
        }
    }

    private Likeness likeness(Range allocation, Trait trait) {
        long first = memory.wordOr(allocation.start(), 0);
        long value =
                switch (trait) {
                    case SIZE, HEADER -> 0;
                    case OWNER, OWNER_AND_HEADER -> referrers.fieldAt(referrers.of(allocation.start()));
                    case TAG -> first & 0xFF;
                };
        boolean byHeader = trait == Trait.HEADER || trait == Trait.OWNER_AND_HEADER;
        return new Likeness(allocation.length(), trait, value, byHeader ? header(allocation, first) : 0);
    }

    /** Tells records that begin with a number, with an address and with anything else apart. */
    private long header(Range allocation, long first) {
        return !fields.isInitialised(first) || allocator.isLink(allocation, allocation.start(), first)
                ? 0
                : memory.mappingAt(first) == null ? 1 : 2;
    }
}
