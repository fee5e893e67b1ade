package dev.gclens.analyzer.retention;

import dev.gclens.analyzer.result.Tally;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A source, or objects that are alike and hang from one group. All that hangs from a member is in it or below it. */
final class Group {
    static final Comparator<Group> LARGEST_FIRST =
            Comparator.comparingLong((Group group) -> -group.retained.bytes()).thenComparingInt(group -> group.id);

    final int id;
    final @Nullable Group parent;
    final int depth;

    /** A source's name, or what the members are. */
    final String description;

    /** The field of the parent's only object that leads here, an empty string for a variable's value, or else null. */
    final @Nullable String field;

    final boolean doubtful;
    final List<Group> children = new ArrayList<>(0);

    /** The other descriptions among the members, up to two, where a mixed chain was folded. */
    final List<String> others = new ArrayList<>(0);

    /** By node: the field that leads to it. Empty unless the group is one variable, or one object that has fields. */
    Map<Integer, String> fields = Map.of();

    private final Map<String, Group> trustedChildren = new HashMap<>();
    private final Map<String, Group> doubtfulChildren = new HashMap<>();

    /** How many members hang from another group, and the cell of the last of them. */
    int heads;

    int head;
    long objects;
    long bytes;
    Tally retained = Tally.NONE;

    /** For the group of what a source shares: the source's own name. */
    @Nullable
    String sharer;

    Group(int id, @Nullable Group parent, String description, @Nullable String field, boolean doubtful) {
        this.id = id;
        this.parent = parent;
        this.depth = parent == null ? 0 : parent.depth + 1;
        this.description = description;
        this.field = field;
        this.doubtful = doubtful;
    }

    /** By description, after the field if that is an array: the group for a member's child, which may be this one. */
    Map<String, Group> children(boolean doubtfulOnes) {
        return doubtfulOnes ? doubtfulChildren : trustedChildren;
    }

    boolean isSource() {
        return depth == 1;
    }

    String key() {
        return sharer != null ? sharer : others.isEmpty() ? description : "";
    }

    Tally own() {
        return new Tally(objects, bytes);
    }

    /** What the members are, as in {@code Node} or {@code Node and Entry}. */
    String contents() {
        return others.isEmpty()
                ? description
                : description + " and " + (others.size() == 1 ? others.getFirst() : "others");
    }

    void admit(String other) {
        if (!other.equals(description) && !others.contains(other) && others.size() < 2) {
            others.add(other);
        }
    }

    /** Whether a child of this description would only go on with a chain: of one type, or of several in turn. */
    boolean recursWith(String child) {
        for (Group group = this; group.parent != null && group.depth > 2; group = group.parent) {
            if (group.description.equals(child) && group.parent.description.equals(description)) {
                return true;
            }
        }
        return !isSource() && description.equals(child);
    }
}
