package dev.gclens.reports.html;

import dev.gclens.analyzer.atlas.Atlas;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.reports.AnalysisReport;
import dev.gclens.reports.DiffReport;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.RunReport;
import dev.gclens.reports.json.AnalysisJson;
import dev.gclens.reports.json.DiffJson;
import dev.gclens.reports.json.GateJson;
import dev.gclens.reports.json.ProfileJson;
import dev.gclens.reports.json.RunJson;
import dev.gclens.reports.text.AnalysisText;
import dev.gclens.reports.text.DiffText;
import dev.gclens.reports.text.GateText;
import dev.gclens.reports.text.ProfileText;
import dev.gclens.reports.text.RunText;
import java.io.IOException;
import java.io.OutputStream;

/** The page of each command. A page lets its reader unfold every list, so it has no use for a {@link Presentation}. */
public final class HtmlPages {
    /** The command whose page may ask its server for more. */
    static final String LIVE = "serve";

    private HtmlPages() {}

    /** An analysis with its maps. */
    public record Mapped(AnalysisReport report, Atlas atlas) {}

    public static void analysis(Mapped mapped, OutputStream out, Presentation presentation) throws IOException {
        mapped(mapped, "analyze", out);
    }

    static void mapped(Mapped mapped, String command, OutputStream out) throws IOException {
        Shell.write(
                new AnalysisReport(Abridgement.of(mapped.report.analysis()), mapped.report.gate()),
                command,
                GateText.summary(mapped.report.gate()),
                (report, json) -> {
                    AnalysisJson.fields(report, json);
                    AtlasJson.fields(mapped.atlas, json);
                },
                AnalysisText::write,
                out);
    }

    public static void gate(GateReport report, OutputStream out, Presentation presentation) throws IOException {
        Shell.write(report, "check", GateText.summary(report), GateJson::fields, GateText::write, out);
    }

    public static void diff(DiffReport report, OutputStream out, Presentation presentation) throws IOException {
        Shell.write(report, "diff", DiffText.summary(report), DiffJson::fields, DiffText::write, out);
    }

    public static void run(RunReport report, OutputStream out, Presentation presentation) throws IOException {
        Shell.write(report, "run", RunText.summary(report), RunJson::fields, RunText::write, out);
    }

    public static void profile(AllocationProfile profile, OutputStream out, Presentation presentation)
            throws IOException {
        Shell.write(
                profile,
                "profile",
                ProfileText.summary(profile),
                (_, json) -> {
                    ProfileJson.fields(profile, json);
                    FlameJson.fields(profile, json);
                },
                ProfileText::write,
                out);
    }
}
