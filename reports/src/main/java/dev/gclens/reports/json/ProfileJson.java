package dev.gclens.reports.json;

import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;

/** An allocation profile. */
public final class ProfileJson {
    private ProfileJson() {}

    public static void write(AllocationProfile profile, OutputStream out, Presentation presentation)
            throws IOException {
        JsonDocument.write(profile, out, (_, json) -> {
            fields(profile, json);
            json.objects("stacks", profile.stacks(), ProfileJson::entry);
        });
    }

    /** All but the whole stacks. */
    public static void fields(AllocationProfile profile, JsonDocument json) throws IOException {
        json.text("program", profile.program());
        json.number("microseconds", microseconds(profile.duration()));
        json.number("collections", profile.collections());
        json.number("live_at_collection", profile.collection());
        json.tally("allocated", profile.allocated());
        json.tally("live", profile.live());
        json.objects("sites", profile.sites(), ProfileJson::entry);
        json.objects("timeline", profile.timeline(), ProfileJson::point);
        json.texts("limits", profile.limits().stream().map(Limit::text).toList());
    }

    private static void entry(AllocationProfile.Entry entry, JsonDocument json) throws IOException {
        json.objects("calls", entry.calls(), FindingJson::call);
        json.tally("allocated", entry.allocated());
        json.tally("live", entry.live());
        json.number("samples", entry.samples());
        json.number("live_samples", entry.liveSamples());
        json.flag("growing", entry.isGrowing());
        json.objects("kept_by", entry.keepers(), (keeper, _) -> {
            json.text("name", keeper.name());
            json.number("bytes", keeper.bytes());
        });
    }

    private static void point(AllocationProfile.Point point, JsonDocument json) throws IOException {
        json.number("collection", point.collection());
        json.number("microseconds", microseconds(point.time()));
        json.number("heap_bytes", point.heapBytes());
        json.number("live_bytes", point.liveBytes());
        if (point.pause().isPresent()) {
            json.number("pause_microseconds", microseconds(point.pause().get()));
        }
    }

    private static long microseconds(Duration duration) {
        return duration.toNanos() / 1000;
    }
}
