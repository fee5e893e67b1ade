package dev.gclens.analyzer.result;

import java.util.List;
import java.util.OptionalLong;

/**
 * What changed between two snapshots. Each list has only what changed, most growth first.
 *
 * @param total all reachable objects
 * @param types by type, or by kind and size where no type is known
 * @param owners all of them, changed or not
 */
public record Difference(
        Change total, List<Container> containers, List<Change> types, List<Owner> owners, List<Limit> limits) {
    public Difference {
        containers = List.copyOf(containers);
        types = List.copyOf(types);
        owners = List.copyOf(owners);
        limits = List.copyOf(limits);
    }

    /**
     * What is reached through one variable or field.
     *
     * @param change named as the source spells it, such as {@code server->listeners}
     * @param paths its parts, named by the types that lead to them, such as {@code Listener → char[]}
     */
    public record Container(Change change, List<Change> paths) {
        public Container {
            paths = List.copyOf(paths);
        }
    }

    /** The writable memory of one owner. The resident sizes are present if both snapshots record them. */
    public record Owner(
            String name,
            long mappedBefore,
            long mappedAfter,
            OptionalLong residentBefore,
            OptionalLong residentAfter) {}

    /**
     * The containers that grew by more than a number of bytes or, if none did, the total if that did. Objects that only
     * moved from one container to another are no growth: some type must have more bytes than it had.
     */
    public List<Change> grownBeyond(long bytes) {
        long added =
                types.stream().mapToLong(type -> Math.max(0, type.grownBytes())).sum();
        List<Change> grown = containers.stream()
                .map(Container::change)
                .filter(change -> Math.min(change.grownBytes(), added) > bytes)
                .toList();
        return grown.isEmpty() && total.grownBytes() > bytes ? List.of(total) : grown;
    }
}
