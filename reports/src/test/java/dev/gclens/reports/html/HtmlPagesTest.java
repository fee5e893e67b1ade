package dev.gclens.reports.html;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser.NewPageOptions;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions.IsInViewportOptions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.BoundingBox;
import com.microsoft.playwright.options.ColorScheme;
import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.atlas.AddressSpace;
import dev.gclens.analyzer.atlas.Atlas;
import dev.gclens.analyzer.atlas.BlockMap;
import dev.gclens.analyzer.atlas.BlockMap.Part;
import dev.gclens.analyzer.gate.Checked;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.GateReport;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Change;
import dev.gclens.analyzer.result.Difference;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Limit;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Step;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.watch.Moment;
import dev.gclens.analyzer.watch.WatchResult;
import dev.gclens.analyzer.watch.WatchedProgram;
import dev.gclens.fixtures.Chromium;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.Range;
import dev.gclens.reports.AnalysisReport;
import dev.gclens.reports.DiffReport;
import dev.gclens.reports.Printable;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.Results;
import dev.gclens.reports.RunReport;
import dev.gclens.reports.text.GateText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Uses each page as a reader would. No page may log, fail or fetch anything. */
class HtmlPagesTest {
    private static final String HOSTILE =
            "</script></title></pre><!--<script><img src=x onerror=alert(1)>%s" + Results.HOSTILE;

    private static Chromium chromium;

    @TempDir
    Path directory;

    @BeforeAll
    static void start() {
        chromium = new Chromium();
    }

    @AfterAll
    static void stop() {
        if (chromium != null) {
            chromium.close();
        }
    }

    @AfterEach
    void nothingWasLoggedOrFetched() {
        assertThat(chromium.closePages()).isEmpty();
    }

    @Test
    void aFindingLeadsToItsHolderAndItsObjects() throws IOException {
        Page page;
        try (Snapshot snapshot =
                Snapshot.open(Tools.projectRoot().resolve("samples/page-allocator.tar.zst"), Options.DEFAULTS)) {
            AnalysisReport report = AnalysisReport.of("core", snapshot.analyze());
            page = open(HtmlPages::analysis, new HtmlPages.Mapped(report, snapshot.atlas()));
        }
        assertThat(page.locator("h1")).containsText("fail1 error in core");
        assertThat(page.locator(".path .unseen")).containsText("the collector does not scan this");
        assertThat(page.locator(".path .unseen")).isInViewport();
        assertThat(page.locator(".fix")).isInViewport();

        button(page, "Show the holder").click();
        assertThat(page.locator("tr:focus")).containsText(Pattern.compile("anonymous mapping.*not scanned.*1,000"));
        page.locator("tr:focus button").click();
        assertThat(page.locator("summary:focus")).containsText("will be freed");

        assertThat(page.locator("#address-space")).containsText("The holder main.zig: list.items");

        button(page, "Show the object").click();
        BoundingBox map = page.locator(".tiles").last().boundingBox();
        page.mouse().move(map.x + 1, map.y + 1);
        assertThat(page.locator("#memory .readout")).containsText(Pattern.compile("The object at 0x.*KiB at risk"));
        page.keyboard().press("End");
        assertThat(page.locator("#memory .readout")).containsText("4 KiB free blocks");
        button(page, "At risk").click();
        assertThat(page.locator(".block-map .paint:not(.faded)")).hasClass("paint at-risk");

        page.goBack();
        assertThat(page.locator(".fix")).isInViewport();
    }

    @Test
    void aLongPathIsFoldedAroundItsFault() throws IOException {
        List<Step> path = new ArrayList<>(Collections.nCopies(12, Step.sound(0x4010, ".next → 0x5000", "Node")));
        Finding lost = Results.lostNodes("list");
        path.addAll(lost.path());
        Finding finding = new Finding(
                lost.rule(),
                lost.cause(),
                lost.severity(),
                lost.confidence(),
                lost.stake(),
                lost.identity(),
                lost.headline(),
                lost.message(),
                lost.evidence(),
                lost.fix(),
                lost.holder(),
                lost.examples(),
                path);
        Page page = open(
                HtmlPages::gate,
                Gate.DEFAULT.judge(List.of(new Checked("core", Results.check("list", List.of(), finding))), List.of()));
        assertThat(page.locator(".path .box")).hasCount(5);
        assertThat(page.locator(".path .unseen")).isInViewport();
        button(page, "11 more steps").click();
        assertThat(page.locator(".path .box")).hasCount(16);
    }

    @Test
    void theTreemapZoomsAndTheTreeFollows() throws IOException {
        Page page = open(HtmlPages::analysis, mapped("table"));
        page.locator(".treemap").getByText("3,998 × Entry").click();
        assertThat(page.locator(".trail button"))
                .hasText(new String[] {"All roots", "table", "Entry*[]", "3,998 × Entry"});
        assertThat(page.locator(".treemap button")).hasCount(1);
        assertThat(page.locator("[aria-selected=true]")).containsText("3,998 × Entry");

        page.keyboard().press("Escape");
        assertThat(page.locator(".trail button")).hasText(new String[] {"All roots"});

        Locator row = page.getByRole(AriaRole.TREEITEM).filter(new Locator.FilterOptions().setHasText("Entry*[]"));
        row.getByText("Entry*[]").click();
        assertThat(row).hasAttribute("aria-expanded", "true");
        assertThat(page.locator(".trail button")).hasCount(3);
        page.keyboard().press("Escape");
        assertThat(page.locator(".trail button")).hasCount(1);
        row.locator(".twisty").click();
        assertThat(row).hasAttribute("aria-expanded", "false");
        assertThat(page.locator(".trail button")).hasCount(1);
    }

    @Test
    void searchFindsExpressionsAndInteriorAddresses() throws IOException {
        Page page = open(HtmlPages::analysis, mapped("table"));
        for (String query : List.of("table->buckets", "0x9100")) {
            page.getByRole(AriaRole.SEARCHBOX).fill(query);
            assertThat(page.locator("mark")).hasText("Entry*[]");
        }
    }

    @Test
    void searchBringsItsBestMatchIntoView() throws IOException {
        HtmlPages.Mapped usual = mapped("table");
        Analysis analysis = usual.report().analysis();
        List<Retainer> many = IntStream.range(0, 90)
                .mapToObj(rank ->
                        new Retainer("root" + rank, 0, "", "", Tally.NONE, new Tally(1, 900 - rank), false, List.of()))
                .toList();
        Analysis tall = new Analysis(analysis.check(), analysis.owners(), List.of(), List.of(), many);
        Page page = open(HtmlPages::analysis, new HtmlPages.Mapped(AnalysisReport.of("core", tall), usual.atlas()));

        page.locator(".tree").getByText("root89").scrollIntoViewIfNeeded();
        page.getByRole(AriaRole.SEARCHBOX).fill("root");
        assertThat(page.locator("mark").first()).isInViewport();
    }

    @Test
    void aNarrowScreenLosesNothing() throws IOException {
        NewPageOptions phone = new NewPageOptions().setViewportSize(390, 800);
        Page page = chromium.open(save(HtmlPages::analysis, mapped("table")), phone);

        page.locator("header nav a")
                .all()
                .forEach(link -> assertThat(link).isInViewport(new IsInViewportOptions().setRatio(1)));
        assertThat(button(page, "Unreachable objects")).isVisible();
        assertThat(page.locator("#address-space td code").first()).isVisible();
        assertThat(chromium.open(save(HtmlPages::diff, diff("list")), phone)
                        .getByText("1 MiB → 3 MiB")
                        .first())
                .isVisible();
    }

    @Test
    void severalSnapshotsComeFirstAndLeadToTheirFindings() throws IOException {
        Page page = open(HtmlPages::gate, Results.gate("core.2"));

        assertThat(page.locator("section").first()).hasId("snapshots");
        assertThat(page.locator("#snapshots tbody tr").first().locator("td").nth(2))
                .hasText("1");
        button(page.locator("#snapshots"), "core.2").click();
        assertThat(page.locator("summary:focus h3")).containsText("core.2: ");
        assertThat(page.locator("#suppressed"))
                .containsText(Pattern.compile("gclens.supp:2.*match no finding.*fixed long ago"));
    }

    @Test
    void anIncompleteVerdictBeginsWithItsReason() throws IOException {
        Page page = open(
                HtmlPages::gate,
                Gate.DEFAULT.judge("core", Results.check("list", List.of(new Limit("The core is cut short.", true)))));

        assertThat(page.locator("h1 .badge")).containsText("incomplete");
        assertThat(page.locator("section").first()).containsText("The core is cut short.");
        assertThat(page.locator("#findings")).containsText("in what could be seen");
    }

    @Test
    void aRunOfSeveralProgramsHasAnAccountOfEach() throws IOException {
        WatchedProgram unmeasured = new WatchedProgram(
                Results.check("tool", List.of()),
                3,
                1,
                Map.of(Moment.COLLECTION, 1L),
                List.of(new WatchedProgram.LiveBytes(1, 0)),
                List.of(),
                List.of());
        WatchResult watch =
                new WatchResult(0, "", List.of(run("server").watch().programs().getFirst(), unmeasured), List.of());
        Page page = open(HtmlPages::run, new RunReport(Gate.DEFAULT.judge(watch.checked(), List.of()), watch));

        assertThat(page.locator("#collections > h3")).hasText(new String[] {"server", "tool3 processes"});
        assertThat(page.locator(".plot")).hasCount(1);
    }

    @Test
    void theTreeIsSearchedAndWalkedByKeyboard() throws IOException {
        Page page = open(HtmlPages::analysis, mapped("table"));
        Locator rows = page.getByRole(AriaRole.TREEITEM);
        Locator search = page.getByRole(AriaRole.SEARCHBOX);
        search.fill("no such name");
        assertThat(rows).hasCount(0);
        search.fill("0x9000");
        assertThat(rows).containsText(new String[] {"table", "Entry*[]"});
        assertThat(page.locator("mark")).hasText("Entry*[]");

        for (String key : List.of("Tab", "ArrowDown", "ArrowRight", "ArrowRight", "Enter")) {
            page.keyboard().press(key);
        }
        assertThat(page.locator(".trail [aria-current=true]")).hasText("3,998 × Entry");
        page.keyboard().press("Home");
        page.keyboard().press("ArrowLeft");
        assertThat(rows).hasCount(1);
    }

    @Test
    void aTableSortsByValueAndNotByItsText() throws IOException {
        Page page = open(HtmlPages::analysis, mapped("table"));
        button(page, "All (").click();
        Locator sizes = page.locator("#address-space td:nth-child(4)");
        button(page.locator("#address-space th"), "Size").click();
        assertThat(sizes).hasText(new String[] {"1 MiB", "8 KiB", "900 bytes"});
        button(page.locator("#address-space th"), "Size").click();
        assertThat(sizes).hasText(new String[] {"900 bytes", "8 KiB", "1 MiB"});
    }

    @Test
    void aFailedRunShowsItsLiveBytes() throws IOException {
        Page page = open(HtmlPages::run, run("server"));
        assertThat(page.locator("h1 .badge")).containsText("fail");
        assertThat(page.locator(".readout")).containsText("at most 3 MiB at collection 5");
        page.locator(".plot").press("End");
        assertThat(page.locator(".readout")).hasText("1.5 KiB at collection 9");
    }

    @Test
    void aProfilesFlameGraphZoomsAndItsTimelineHasPauses() throws IOException {
        Page page = open(HtmlPages::profile, Results.allocations("login"));
        Locator flame = page.locator(".flame");
        assertThat(page.locator("tbody tr").first()).containsText("keeps growing");

        button(flame, "login").click();
        assertThat(page.locator("#flame-graph .readout")).hasText("login: 9.4 KiB, 75%");
        assertThat(button(flame, "libx.so+0x20")).hasCount(0);
        page.keyboard().press("Escape");
        assertThat(button(flame, "libx.so+0x20")).hasCount(1);

        page.locator(".plot").press("End");
        assertThat(page.locator("#timeline .readout")).containsText("in a heap of 128 KiB, with a pause of 2.0 ms");
    }

    @Test
    void aDiffShowsWhatGrewAndThroughWhichPath() throws IOException {
        Page page = open(HtmlPages::diff, diff("server->listeners"));
        assertThat(page.locator("#growth-by-path .change"))
                .containsText(new String[] {"server->listeners✕fail+2 MiB", "Listener → char[]+2 MiB"});
        assertThat(page.locator("#what-shrank .change")).containsText("cache−1 KiB");
    }

    @Test
    void hostileNamesStayTextAndFitANarrowScreen() throws IOException {
        for (Path file : List.of(
                save(HtmlPages::analysis, mapped(HOSTILE)),
                save(HtmlPages::gate, Results.gate(HOSTILE)),
                save(HtmlPages::diff, diff(HOSTILE)),
                save(HtmlPages::profile, Results.allocations(HOSTILE)),
                save(HtmlPages::run, run(HOSTILE)))) {
            Page page = chromium.open(file, new NewPageOptions().setViewportSize(360, 700));
            assertThat(page.locator("main").textContent())
                    .contains(Printable.of(HOSTILE))
                    .doesNotContain("undefined", "NaN", "\u202e");
            assertThat(page.locator("img, b[a]")).hasCount(0);
            assertThat(page.evaluate("document.documentElement.scrollWidth")).isEqualTo(360);
        }
    }

    @Test
    void withoutScriptsThePageIsTheTextReport() throws IOException {
        GateReport report = Results.gate(HOSTILE);
        Page page = chromium.open(save(HtmlPages::gate, report), new NewPageOptions().setJavaScriptEnabled(false));
        assertThat(page.locator("pre").textContent())
                .isEqualTo(Results.render(GateText::write, report).stripTrailing());
    }

    @Test
    void thePolicyStopsAScriptThatIsNotOurs() throws IOException {
        Path file = save(HtmlPages::gate, Results.gate("list"));
        Files.writeString(file, Files.readString(file).replace("<body>", "<body><script>alert(1)</script>"));
        chromium.open(file, new NewPageOptions());
        assertThat(chromium.closePages()).singleElement().asString().contains("Content Security Policy");
    }

    @Test
    void theThemeFollowsTheSystemUntilItIsSwitched() throws IOException {
        Page page = chromium.open(
                save(HtmlPages::gate, Results.gate("list")), new NewPageOptions().setColorScheme(ColorScheme.DARK));
        assertThat(page.locator("header")).hasCSS("background-color", "rgb(27, 31, 37)");
        button(page, "light and dark").click();
        assertThat(page.locator("header")).hasCSS("background-color", "rgb(255, 255, 255)");
    }

    private static HtmlPages.Mapped mapped(String name) {
        Range heap = Range.ofLength(0x100000, 1 << 20);
        AddressSpace space = new AddressSpace(
                heap,
                List.of(
                        region(Range.ofLength(0x4000, 900), AddressSpace.Role.ROOT, name),
                        region(heap, AddressSpace.Role.HEAP, "heap section"),
                        region(Range.ofLength(0x7f3a2c000000L, 8192), AddressSpace.Role.UNSCANNED, name)));
        BlockMap.Tile tile = new BlockMap.Tile(heap.start(), Map.of(Part.LIVE, 1L << 19, Part.FREE, 1L << 19));
        return new HtmlPages.Mapped(Results.analysis(name), new Atlas(space, new BlockMap(1 << 20, List.of(tile))));
    }

    private static AddressSpace.Region region(Range range, AddressSpace.Role role, String name) {
        return new AddressSpace.Region(range, role, name, range.length(), 1, List.of());
    }

    private static DiffReport diff(String name) {
        Change grown = new Change(name, new Tally(10, 1 << 20), new Tally(30, 3 << 20));
        List<Difference.Container> containers = List.of(
                new Difference.Container(
                        grown, List.of(new Change("Listener → char[]", grown.before(), grown.after()))),
                new Difference.Container(new Change("cache", new Tally(1, 1024), Tally.NONE), List.of()));
        List<Difference.Owner> owners = List.of(
                new Difference.Owner("collector", 2 << 20, 4 << 20, OptionalLong.empty(), OptionalLong.empty()));
        return new DiffReport(
                name,
                "new",
                new Difference(grown, containers, List.of(grown), owners, List.of()),
                OptionalLong.of(1024));
    }

    /** A command that exits with code 2, and has no finding that counts. */
    private static RunReport run(String name) {
        WatchedProgram program = new WatchedProgram(
                Results.check(name, List.of()),
                1,
                9,
                Map.of(Moment.COLLECTION, 3L, Moment.EXIT, 1L),
                List.of(
                        new WatchedProgram.LiveBytes(2, 100),
                        new WatchedProgram.LiveBytes(5, 3 << 20),
                        new WatchedProgram.LiveBytes(9, 1536)),
                List.of(),
                List.of(Results.lostNodes(name)));
        WatchResult watch = new WatchResult(2, "", List.of(program), List.of());
        return new RunReport(Gate.DEFAULT.judge(watch.checked(), List.of()), watch);
    }

    private static Locator button(Page page, String name) {
        return button(page.locator("body"), name);
    }

    private static Locator button(Locator within, String name) {
        return within.getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(name));
    }

    private <T> Page open(ReportWriter<T> writer, T result) throws IOException {
        return chromium.open(save(writer, result), new NewPageOptions());
    }

    private <T> Path save(ReportWriter<T> writer, T result) throws IOException {
        return Files.writeString(Files.createTempFile(directory, "report", ".html"), Results.render(writer, result));
    }
}
