package dev.gclens.reports.html;

import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Call;
import dev.gclens.reports.json.JsonDocument;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The call stacks of a profile as a tree, from the outermost call on. It is flat, since stacks are deep. */
final class FlameJson {
    /** A frame with less than this part of both figures would be too narrow to see. */
    private static final int NARROWEST = 2000;

    private record Place(int parent, String name) {}

    private static final class Frame {
        final int id;
        final Place place;
        long live;
        long allocated;

        Frame(int id, Place place) {
            this.id = id;
            this.place = place;
        }
    }

    private FlameJson() {}

    /** Each frame comes after its parent, and the root's id is 0. */
    static void fields(AllocationProfile profile, JsonDocument json) throws IOException {
        Map<Place, Frame> frames = new LinkedHashMap<>();
        for (AllocationProfile.Entry entry : profile.stacks()) {
            int parent = 0;
            for (String name : entry.calls().isEmpty()
                    ? List.of("not sampled")
                    : entry.calls().reversed().stream().map(Call::name).toList()) {
                Frame frame =
                        frames.computeIfAbsent(new Place(parent, name), place -> new Frame(frames.size() + 1, place));
                frame.live += entry.live().bytes();
                frame.allocated += entry.allocated().bytes();
                parent = frame.id;
            }
        }
        long live = profile.live().bytes() / NARROWEST;
        long allocated = profile.allocated().bytes() / NARROWEST;
        json.objects(
                "frames",
                frames.values().stream()
                        .filter(frame -> frame.live > live || frame.allocated > allocated)
                        .toList(),
                (frame, _) -> {
                    json.number("id", frame.id);
                    json.number("parent", frame.place.parent);
                    json.text("name", frame.place.name);
                    json.number("live", frame.live);
                    json.number("allocated", frame.allocated);
                });
    }
}
