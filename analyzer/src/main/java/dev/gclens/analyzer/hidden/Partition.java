package dev.gclens.analyzer.hidden;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Disjoint sets of the numbers below a bound, which can be joined. */
final class Partition {
    private final int[] parents;
    private final int[] sizes;
    private final Map<Object, Integer> firstByKey = new HashMap<>();

    Partition(int count) {
        parents = IntStream.range(0, count).toArray();
        sizes = new int[count];
        Arrays.fill(sizes, 1);
    }

    /** Joins a member with all others that are given an equal key. */
    void joinBy(int member, Object key) {
        join(member, firstByKey.computeIfAbsent(key, _ -> member));
    }

    /** Does nothing if {@code other} is -1. */
    void join(int member, int other) {
        int one = root(member);
        int two = other < 0 ? one : root(other);
        if (one != two) {
            int larger = sizes[one] > sizes[two] ? one : two;
            sizes[larger] = sizes[one] + sizes[two];
            parents[one] = larger;
            parents[two] = larger;
        }
    }

    int sizeAround(int member) {
        return sizes[root(member)];
    }

    /** The items that the members stand for, set by set, in the order of their first members. */
    <T> Collection<List<T>> groups(List<T> items) {
        Map<Integer, List<T>> groups = new LinkedHashMap<>();
        for (int member = 0; member < parents.length; member++) {
            groups.computeIfAbsent(root(member), _ -> new ArrayList<>()).add(items.get(member));
        }
        return groups.values();
    }

    private int root(int member) {
        int root = member;
        while (parents[root] != root) {
            root = parents[root];
        }
        return root;
    }
}
