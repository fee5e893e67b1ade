package dev.gclens.analyzer.result;

import java.util.List;
import java.util.Map;

/**
 * All reachable objects of a snapshot, in terms that hold for another run of the program too.
 *
 * @param paths most bytes first; each object is counted under one
 * @param types by type, or by kind and size where no type is known
 * @param limits why some objects that are kept may be missing
 */
public record Profile(
        String program,
        List<RetentionPath> paths,
        Map<String, Tally> types,
        List<Analysis.Owner> owners,
        List<Limit> limits) {
    public Profile {
        paths = List.copyOf(paths);
        types = Map.copyOf(types);
        owners = List.copyOf(owners);
        limits = List.copyOf(limits);
    }
}
