package dev.gclens.reports.json;

import dev.gclens.analyzer.watch.Moment;
import dev.gclens.analyzer.watch.WatchResult;
import dev.gclens.analyzer.watch.WatchedProgram;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.RunReport;
import java.io.IOException;
import java.io.OutputStream;

/** The report of a gate, with a {@code run} object that says how the command ended and when it was checked. */
public final class RunJson {
    private RunJson() {}

    public static void write(RunReport report, OutputStream out, Presentation presentation) throws IOException {
        JsonDocument.write(report, out, RunJson::fields);
    }

    public static void fields(RunReport report, JsonDocument json) throws IOException {
        GateJson.fields(report.gate(), json);
        json.object("run", () -> run(report.watch(), json));
    }

    private static void run(WatchResult result, JsonDocument json) throws IOException {
        json.number("exit_code", result.exitCode());
        if (!result.signal().isEmpty()) {
            json.text("signal", result.signal());
        }
        json.objects("programs", result.programs(), RunJson::program);
    }

    private static void program(WatchedProgram program, JsonDocument json) throws IOException {
        json.text("name", program.result().program());
        json.number("processes", program.processes());
        json.number("collections", program.collections());
        json.object("checks", () -> {
            for (Moment moment : Moment.values()) {
                json.number(moment.label().replace('-', '_'), program.checks().getOrDefault(moment, 0L));
            }
        });
        json.objects("live_bytes", program.liveBytes(), (point, _) -> {
            json.number("collection", point.collection());
            json.number("bytes", point.bytes());
        });
        json.objects("teardown", program.teardown(), FindingJson::fields);
    }
}
