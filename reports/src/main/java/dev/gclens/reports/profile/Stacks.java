package dev.gclens.reports.profile;

import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.RetentionPath;
import java.util.List;
import java.util.stream.Stream;

/**
 * Call stacks or retention paths, with their figures: what pprof's format and folded stacks both hold.
 *
 * @param types the names of the figures, of which the last is the live bytes
 */
public record Stacks(List<String> types, List<Stack> stacks) {
    /** The calls come innermost first. */
    record Stack(List<Call> calls, List<Long> figures) {}

    public static Stacks ofPaths(Profile profile) {
        return new Stacks(
                List.of("inuse_objects", "inuse_space"),
                profile.paths().stream().map(Stacks::of).toList());
    }

    public static Stacks ofCalls(AllocationProfile profile) {
        return new Stacks(
                List.of("alloc_objects", "alloc_space", "inuse_objects", "inuse_space"),
                profile.stacks().stream().map(Stacks::of).toList());
    }

    private static Stack of(RetentionPath path) {
        List<Call> steps = Stream.concat(path.container().stream(), path.types().stream())
                .map(Stacks::named)
                .toList();
        return new Stack(
                steps.reversed(),
                List.of(path.objects().objects(), path.objects().bytes()));
    }

    private static Stack of(AllocationProfile.Entry entry) {
        return new Stack(
                entry.calls().isEmpty() ? List.of(named("[not sampled]")) : entry.calls(),
                List.of(
                        entry.allocated().objects(),
                        entry.allocated().bytes(),
                        entry.live().objects(),
                        entry.live().bytes()));
    }

    private static Call named(String name) {
        return new Call(name, null, "", 0);
    }
}
