package dev.gclens.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.diff.Comparison;
import dev.gclens.analyzer.gate.Checked;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.gate.Suppression;
import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.CollectorSummary;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Crash;
import dev.gclens.analyzer.result.Decision;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.result.HeapFigures;
import dev.gclens.analyzer.result.Inspection;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.ObjectGraph;
import dev.gclens.analyzer.result.Profile;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.RetentionPath;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Site;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;

/** Results to render. Each takes a name, which appears wherever a snapshot could put one. */
public final class Results {
    /** Markup, quotes, a formula, terminal escapes, a direction mark, a line end and half a surrogate pair. */
    public static final String HOSTILE = "=cmd|<b a=\"1\">&amp;']]>\\N{0}[x](y)\u001b[2J\u009b\u202e\n\0\ud800\\";

    private Results() {}

    public static Finding lostNodes(String name) {
        List<Step> path = List.of(
                Step.sound(0, "thread 1, main() at main.zig:14", ""),
                Step.sound(0x7ffd1000, name + ": ArrayList(*Node)", "len 1000, capacity 1024"),
                new Step(
                        0x7ffd1000,
                        ".items",
                        1,
                        0x7f3a2c000000L,
                        "anonymous mapping, 8 KiB",
                        Step.Link.UNSEEN,
                        "the collector does not scan this"),
                Step.sound(0x7f3a2c000000L, "[0..1000] → Node", "32 bytes each"));
        return new Finding(
                        Rule.INVISIBLE_POINTER,
                        Cause.MMAP,
                        Severity.ERROR,
                        Confidence.CERTAIN,
                        new Tally(1000, 32000),
                        new Fingerprint("9f2c41d07ab3e655", Set.of()),
                        "1,000 objects (31 KiB) will be freed while the program still uses them",
                        "The type of " + name
                                + " says that these 1,000 words are pointers, and nothing that the collector scans leads to their targets.",
                        List.of(new Evidence("pointer-type", true)),
                        "give the list an allocator backed by GC_malloc, or register the buffer with GC_add_roots",
                        new Finding.Holder(
                                0x7f3a2c000000L,
                                name + ".items[0..1000]",
                                new SourceLocation("/src/my app/" + name + ".zig", 14)),
                        List.of(0x5000L),
                        path)
                .withSites(List.of(new Site(
                        Site.Role.OBJECT,
                        List.of(new Call(name, new SourceLocation("/src/node.zig", 7), "server", 0x1200)))));
    }

    public static Finding staleWord(String name, String fingerprint) {
        return new Finding(
                Rule.FALSE_RETENTION,
                Cause.STALE_STACK,
                Severity.NOTE,
                Confidence.POSSIBLE,
                new Tally(1, 48),
                new Fingerprint(fingerprint, Set.of()),
                "1 object (48 bytes) is kept only by " + name,
                "The word is in dead stack.",
                List.of(new Evidence("below-stack", true)),
                "clear " + name,
                new Finding.Holder(0x7ffd0800, name, null),
                List.of(),
                List.of(new Step(0x7ffd0800, name, 1, 0, name, Step.Link.DOUBTFUL, "left by " + name)));
    }

    public static CheckResult check(String name, List<Limit> limits, Finding... findings) {
        CollectorSummary collector = new CollectorSummary(
                "bdwgc",
                "8.2",
                "",
                List.of("interior pointers on"),
                "idle",
                OptionalLong.of(3),
                OptionalLong.of(32768),
                OptionalLong.of(131072),
                List.of());
        HeapFigures heap = new HeapFigures(
                1 << 20,
                new Tally(4000, 512 << 10),
                Tally.NONE,
                new Tally(1000, 32000),
                new Tally(1, 768),
                480 << 10,
                0,
                0);
        Crash crash = new Crash(
                "SIGSEGV",
                "thread 1",
                OptionalLong.of(0x5008),
                "8 bytes into a free cell of 32 bytes",
                "The likeliest cause is the first error.",
                true);
        return new CheckResult(
                name,
                "x86-64",
                crash,
                collector,
                heap,
                List.of(findings),
                List.of(new Decision(new Evidence("slack", false), 7)),
                limits);
    }

    public static AnalysisReport analysis(String name) {
        Tally entries = new Tally(3998, 480 << 10);
        Retainer group = new Retainer("3,998 × Entry", 0, "", "", entries, entries, false, List.of());
        Retainer buckets = new Retainer(
                "Entry*[]",
                0x9000,
                "Entry*[]",
                "->buckets",
                new Tally(1, 16 << 10),
                new Tally(3999, 496 << 10),
                false,
                List.of(group));
        Retainer table = new Retainer(name, 0x4010, name, "", Tally.NONE, buckets.retained(), false, List.of(buckets));
        return AnalysisReport.of(
                "core",
                new Analysis(
                        check(
                                name,
                                List.of(new Limit("There is no debug information for libc.so.6.", false)),
                                lostNodes(name)),
                        List.of(new Analysis.Owner("collector", 1 << 20, OptionalLong.of(768 << 10))),
                        List.of(new Analysis.HistogramRow(
                                "normal", 32, new Tally(4000, 128000), new Tally(1000, 32000))),
                        List.of(new Analysis.HistogramRow(name, 0, entries, Tally.NONE)),
                        List.of(table)));
    }

    /** Two snapshots, with something of everything that a gate can say. */
    public static GateReport gate(String name) {
        List<Suppression> entries = List.of(
                new Suppression("gclens.supp:2", null, null, "", "aa", Severity.ERROR, name),
                new Suppression("gclens.supp:3", Rule.LEAK, null, "", "", Severity.ERROR, "fixed long ago"));
        CheckResult first = check(name, List.of(), lostNodes(name), staleWord(name, "aa"), staleWord(name, "bb"));
        CheckResult second = check(name, List.of(new Limit(name + " is cut short.", true)), lostNodes(name));
        return new Gate(entries, Severity.ERROR, OptionalLong.of(500 << 10))
                .judge(List.of(new Checked("core.1", first), new Checked(name, second)), List.of());
    }

    public static Explanation explanation(String name) {
        return new Explanation(
                0x5008,
                new Cell(0x5000, 32, "normal", CellState.REACHABLE, name),
                "0x5008 is kept by " + name,
                List.of(Step.sound(0x4010, name + " → 0x5000", "32 bytes")),
                new Tally(2, 64),
                List.of(new Evidence("dead-slot", true)),
                List.of("No other word keeps it."));
    }

    public static Listing cells(String name) {
        return listing(List.of(
                new Cell(0x1f5000, 32, "normal", CellState.REACHABLE, name),
                new Cell(0x1f5020, 32, "normal", CellState.REACHABLE, name),
                new Cell(0x1f5040, 32, "normal", CellState.FREE, "")));
    }

    public static Listing listing(List<Cell> cells) {
        return new Listing() {
            @Override
            public Tally total() {
                return new Tally(
                        cells.size(), cells.stream().mapToLong(Cell::size).sum());
            }

            @Override
            public boolean hasRetainedSizes() {
                return false;
            }

            @Override
            public void forEach(long skipped, long count, Consumer<Cell> visitor) {
                cells.stream().skip(skipped).limit(count).forEach(visitor);
            }
        };
    }

    public static List<RootRange> roots(String name) {
        return List.of(
                new RootRange(0x4000, 0x5000, "static-data", name, true, 1, new Tally(2, 64)),
                new RootRange(0x8000, 0xa000, "mmap", "anonymous", false, 0, Tally.NONE));
    }

    /** A server with so many listeners. */
    public static Profile profile(String name, long listeners) {
        Tally objects = new Tally(listeners, 32 * listeners);
        return new Profile(
                name,
                List.of(new RetentionPath(List.of(name, "->listeners"), List.of(name), objects)),
                Map.of(name, objects),
                List.of(new Analysis.Owner("collector", 1 << 20, OptionalLong.of(2 * objects.bytes()))),
                List.of());
    }

    public static AllocationProfile allocations(String name) {
        Call main = new Call("main", new SourceLocation("/src/main.c", 3), "server", 0x1100);
        List<AllocationProfile.Entry> sites = List.of(
                new AllocationProfile.Entry(
                        List.of(new Call(name, new SourceLocation(name, 12), name, 0x1200), main),
                        new Tally(400, 12800),
                        new Tally(300, 9600),
                        40,
                        30,
                        List.of(new AllocationProfile.Keeper(name, 9600)),
                        true),
                new AllocationProfile.Entry(
                        List.of(new Call("", null, "libx.so", 0x20), main),
                        new Tally(4000, 128000),
                        new Tally(100, 3200),
                        400,
                        10,
                        List.of(),
                        false));
        List<AllocationProfile.Point> timeline = List.of(
                new AllocationProfile.Point(2, Duration.ofMillis(5), 65536, 4096, Optional.empty()),
                new AllocationProfile.Point(3, Duration.ofMillis(9), 131072, 12800, Optional.of(Duration.ofMillis(2))));
        return new AllocationProfile(
                name,
                Duration.ofMillis(10),
                3,
                OptionalLong.of(3),
                sites,
                sites,
                timeline,
                List.of(new Limit(name, false)));
    }

    public static DiffReport diff(String name) {
        return new DiffReport(
                name, "new", Comparison.of(profile(name, 32), profile(name, 1024)), OptionalLong.of(1024));
    }

    /** A root that refers to one object. */
    public static ObjectGraph graph(String name) {
        return new ObjectGraph() {
            @Override
            public int nodeCount() {
                return 2;
            }

            @Override
            public Node node(int node) {
                return new Node(name, 0x1000L * node, 32L * node);
            }

            @Override
            public void forEachEdge(int node, EdgeVisitor visitor) throws IOException {
                visitor.visit(0, 1);
            }
        };
    }

    public static <T> String render(ReportWriter<T> writer, T result) {
        return render(writer, result, Presentation.PLAIN);
    }

    public static <T> String render(ReportWriter<T> writer, T result, Presentation presentation) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            writer.write(result, out, presentation);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return out.toString(UTF_8);
    }

    public static Inspection inspection(String name) {
        Inspection.Link link = new Inspection.Link(0x6000, name);
        return new Inspection(
                name,
                0x5000,
                4096,
                name,
                new Cell(0x5000, 4096, "normal", CellState.REACHABLE, name, OptionalLong.of(8192)),
                link,
                List.of(new Call(name, null, name, 0x20)),
                List.of(
                        new Inspection.Field(0, 8, name, name, link, 4096, "", name),
                        new Inspection.Field(8, 8, name, name, null, 0, name, "")),
                OptionalLong.of(16),
                List.of(new Inspection.Bytes(0, "00", name)),
                List.of(new Inspection.Referrer(0x6008, name, link, name)),
                2);
    }
}
