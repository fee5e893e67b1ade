package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.watch.Moment;
import dev.gclens.analyzer.watch.WatchResult;
import dev.gclens.analyzer.watch.WatchedProgram;
import dev.gclens.analyzer.watch.WatchedProgram.LiveBytes;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.RunReport;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.StringJoiner;

/** The report of a gate, between how the command ended and when it was checked. */
public final class RunText {
    private static final int USUAL_PROGRAMS = 10;
    private static final int USUAL_TEARDOWN = 3;

    private RunText() {}

    public static void write(RunReport report, OutputStream out, Presentation presentation) throws IOException {
        Page page = new Page(presentation);
        GateText.write(report.gate(), failure(report), presentation.listsNotes(), page);
        List<WatchedProgram> programs = report.watch().programs();
        if (!programs.isEmpty()) {
            page.heading("What was checked");
            List<WatchedProgram> shown = page.head(programs, USUAL_PROGRAMS);
            shown.forEach(program -> program(program, page));
            page.cutNote(programs.size() - shown.size(), "program");
        }
        page.writeTo(out);
    }

    /** As in {@code fail: the command exited with code 2; no findings in tests}. */
    public static String summary(RunReport report) {
        return GateText.summary(report.gate(), failure(report));
    }

    /** Empty if the command succeeded. */
    private static String failure(RunReport report) {
        WatchResult result = report.watch();
        if (!report.programFailed()) {
            return "";
        }
        return result.signal().isEmpty()
                ? "the command exited with code " + result.exitCode()
                : "the command was killed by " + result.signal();
    }

    private static void program(WatchedProgram program, Page page) {
        StringJoiner moments = new StringJoiner(", ");
        moments.add(Quantities.count(program.collectionsChecked()) + " of "
                + Quantities.count(program.collections(), "collection"));
        program.checks().forEach((moment, count) -> {
            if (moment != Moment.COLLECTION) {
                moments.add(Quantities.count(count) + " " + phrase(moment));
            }
        });
        String processes = program.processes() == 1 ? "" : " (" + Quantities.count(program.processes()) + " processes)";
        page.paragraph(Colour.NONE, "  ", program.result().program() + processes + ": " + moments);
        liveBytes(program.liveBytes(), page);
        List<Finding> teardown = page.head(program.teardown(), USUAL_TEARDOWN);
        for (Finding finding : teardown) {
            page.paragraph(
                    Colour.FAINT,
                    "    taken as teardown: ",
                    finding.stake() + " at " + finding.holder().name() + ", not seen while the program allocated");
        }
        page.cutNote(program.teardown().size() - teardown.size(), "line");
    }

    private static String phrase(Moment moment) {
        return switch (moment) {
            case COLLECTION -> "at a collection";
            case ALLOCATION -> "as the heap filled";
            case MAPPING -> "as memory was mapped";
            case UNMAP -> "before munmap or mremap";
            case THREAD_EXIT -> "at a thread's end";
            case TIMER -> "on the timer";
            case CRASH -> "at a crash";
            case EXIT -> "at exit";
        };
    }

    private static void liveBytes(List<LiveBytes> points, Page page) {
        if (points.size() < 2) {
            return;
        }
        LiveBytes peak = points.getFirst();
        for (LiveBytes point : points) {
            peak = point.bytes() >= peak.bytes() ? point : peak;
        }
        String last = peak.equals(points.getLast()) ? "" : ", then " + describe(points.getLast());
        page.line("    live, most seen: " + describe(peak) + last);
    }

    private static String describe(LiveBytes point) {
        return Quantities.bytes(point.bytes()) + " at collection " + Quantities.count(point.collection());
    }
}
