package dev.gclens.reports.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.atlas.AddressSpace;
import dev.gclens.analyzer.atlas.Atlas;
import dev.gclens.analyzer.atlas.BlockMap;
import dev.gclens.analyzer.atlas.BlockMap.Part;
import dev.gclens.analyzer.result.Analysis;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.image.Range;
import dev.gclens.reports.AnalysisReport;
import dev.gclens.reports.Results;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PageSizeTest {
    private static final String LONG_NAME = "std::vector<std::unique_ptr<Node>>::".repeat(28);
    private static final Tally MANY = new Tally(20_000_000, 1L << 32);

    @Test
    void theFullestAnalysisStaysUnderFiveMegabytes() {
        Retainer smaller = new Retainer("1,000 smaller retainers", 0, "", "", MANY, MANY, false, List.of());
        Retainer retainer = new Retainer(LONG_NAME, 0x7f3a2c000000L, "", "", MANY, MANY, false, List.of(smaller));
        List<Analysis.HistogramRow> rows =
                Collections.nCopies(65_000, new Analysis.HistogramRow(LONG_NAME, 32, MANY, MANY));
        Analysis analysis = new Analysis(
                Results.check("server", List.of()), List.of(), rows, rows, Collections.nCopies(4000, retainer));
        Map<Part, Long> parts = new EnumMap<>(Part.class);
        List.of(Part.values()).forEach(part -> parts.put(part, 1L << 20));
        Range range = Range.ofLength(0x7f3a2c000000L, 1L << 32);
        AddressSpace.Region region = new AddressSpace.Region(
                range, AddressSpace.Role.UNSCANNED, "anonymous mapping", range.length(), 1000, List.of());
        Atlas atlas = new Atlas(
                new AddressSpace(range, Collections.nCopies(401, region)),
                new BlockMap(1 << 24, Collections.nCopies(2048, new BlockMap.Tile(range.start(), parts))));

        String page =
                Results.render(HtmlPages::analysis, new HtmlPages.Mapped(AnalysisReport.of("core", analysis), atlas));

        assertThat(page.getBytes(StandardCharsets.UTF_8).length).isLessThan(5_000_000);
        assertThat(page.contains("64,000 smaller rows")).isTrue();
    }
}
