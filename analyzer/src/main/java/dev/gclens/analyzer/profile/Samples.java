package dev.gclens.analyzer.profile;

import dev.gclens.model.Handout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** The samples of one process, weighted so that together they account for every byte that the collector has counted. */
final class Samples {
    /** The bytes that went unseen are shared out among so many neighbouring handouts. */
    private static final int NEIGHBOURS = 48;

    private static final int MOST = 200_000;

    private final RandomGenerator random;
    private final List<Sample> all = new ArrayList<>();
    private final List<Sample> alive = new ArrayList<>();
    private final List<Sample> fresh = new ArrayList<>();
    private final Map<List<Object>, SizeClass> classes = new HashMap<>();
    private int handouts;
    private long accounted;

    Samples(RandomGenerator random, long allocatedBefore) {
        this.random = random;
        this.accounted = allocatedBefore;
    }

    /** A cell that is handed out alone is no fair sample of those that come in lists. */
    SizeClass classOf(Handout handout) {
        return classes.computeIfAbsent(
                List.of(handout.block().kind(), handout.block().cellSize(), handout.isSingle()), _ -> new SizeClass());
    }

    /** A handout has been seen, which is one of many. */
    void count(SizeClass sizeClass, long bytes) {
        sizeClass.seenBytes += bytes;
        handouts++;
    }

    void addDrawn(Sample sample) {
        sample.sizeClass.drawn.add(sample);
        add(sample);
    }

    /** Once enough handouts have been seen, shares out among them all the bytes up to the collector's present count. */
    void weighIfDue(long allocated) {
        if (handouts >= NEIGHBOURS) {
            weigh(allocated);
        }
    }

    /** For an object that would have been seen in any case, and so stands only for itself. */
    void addCertain(Sample sample) {
        accounted += sample.size;
        sample.bytes = sample.size;
        add(sample);
    }

    /** Those that have come since this was last asked, once there are so many. */
    List<Sample> takeFresh(int least) {
        List<Sample> taken = fresh.size() < least ? List.of() : List.copyOf(fresh);
        fresh.subList(0, taken.size()).clear();
        return taken;
    }

    /** Notes those that a collection has not marked, and gives the bytes that the others stand for. */
    long collected(long number, LongPredicate isMarked) {
        double bytes = 0;
        for (Sample sample : alive) {
            sample.died = isMarked.test(sample.cell) ? sample.died : number;
            bytes += sample.isKeptBy(number) ? sample.bytes : 0;
            if (sample.born == number - 1) {
                sample.sizeClass.survived(sample.isKeptBy(number));
            }
        }
        alive.removeIf(sample -> sample.died == number);
        return (long) bytes;
    }

    List<Sample> finish(long allocated) {
        weigh(allocated);
        return all;
    }

    private void add(Sample sample) {
        all.add(sample);
        alive.add(sample);
        fresh.add(sample);
    }

    /** Each class gets its share of the handouts that were seen, and divides that among its samples. */
    private void weigh(long allocated) {
        ToDoubleFunction<SizeClass> share = handouts > 0
                ? each -> each.seenBytes
                : each -> each.earlier.stream()
                        .mapToDouble(sample -> sample.bytes)
                        .sum();
        classes.values().forEach(each -> each.earlier = each.drawn.isEmpty() ? each.earlier : List.copyOf(each.drawn));
        List<SizeClass> sampled = classes.values().stream()
                .filter(each -> !each.earlier.isEmpty())
                .toList();
        double whole = sampled.stream().mapToDouble(share).sum();
        long bytes = whole == 0 ? 0 : Math.max(0, allocated - accounted);
        if (bytes != 0) {
            for (SizeClass each : sampled) {
                double part = bytes * share.applyAsDouble(each) / whole / each.earlier.size();
                each.earlier.forEach(sample -> sample.bytes += part);
            }
        }
        for (SizeClass each : classes.values()) {
            each.isOverdue = each.drawn.isEmpty();
            each.seenBytes = 0;
            each.drawn.clear();
        }
        accounted += bytes;
        handouts = 0;
        if (all.size() > MOST) {
            thinOut();
        }
    }

    /** Drops about half of them, the lighter ones first, and gives their weight to those that stay. */
    private void thinOut() {
        double heavy =
                2 * all.stream().mapToDouble(sample -> sample.bytes).average().orElse(0);
        all.forEach(sample -> sample.bytes =
                sample.bytes >= heavy ? sample.bytes : random.nextDouble(heavy) < sample.bytes ? heavy : 0);
        all.removeIf(sample -> sample.bytes == 0);
        alive.removeIf(sample -> sample.bytes == 0);
        classes.values()
                .forEach(each -> each.earlier =
                        each.earlier.stream().filter(sample -> sample.bytes > 0).toList());
    }
}
