package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Site;
import dev.gclens.image.Addresses;
import dev.gclens.reports.Presentation;
import java.util.StringJoiner;

/** One finding: what happens, the path, the evidence and the fix. */
public final class FindingText {
    private FindingText() {}

    /** The finding without colour, for formats that carry it as a message. */
    public static String plain(Finding finding) {
        Page page = new Page(Presentation.PLAIN);
        write(finding, "", page);
        return page.toString();
    }

    /** The source is empty where there is only one. */
    static void write(Finding finding, String source, Page page) {
        page.gap();
        page.add(Colour.of(finding.severity()), finding.severity().label() + ": ")
                .add(Colour.BOLD, finding.headline())
                .line("   [" + finding.rule().label() + ": " + finding.cause().label() + "]");
        page.gap();
        PathText.write(finding.path(), page);
        page.gap();
        finding.sites().forEach(site -> write(site, page));
        page.gap();
        page.paragraph(Colour.BOLD, "  evidence: ", finding.message());
        page.paragraph(Colour.GREEN, "  fix: ", finding.fix());
        page.add(Colour.FAINT, "  " + identity(finding, source)).line("");
    }

    private static void write(Site site, Page page) {
        String lead =
                switch (site.role()) {
                    case HOLDER -> "  holder allocated by ";
                    case OBJECT -> "  object allocated by ";
                    case USE -> "      pointer used by ";
                };
        page.add(Colour.BOLD, lead)
                .line(
                        site.isKnown()
                                ? site.calls().getFirst().toString()
                                : "an unknown call: it was not among those recorded");
        for (Call caller : site.calls().stream().skip(1).toList()) {
            page.add(Colour.FAINT, " ".repeat(lead.length() - "from ".length()) + "from ")
                    .line(caller.toString());
        }
    }

    /** What a suppression or a {@code why} needs. */
    private static String identity(Finding finding, String source) {
        StringJoiner parts = new StringJoiner(" · ");
        if (!source.isEmpty()) {
            parts.add("in " + source);
        }
        parts.add(finding.confidence().label());
        parts.add("holder " + finding.holder().name());
        if (!finding.examples().isEmpty()) {
            parts.add("example " + Addresses.hex(finding.examples().getFirst()));
        }
        return parts.add("fingerprint " + finding.fingerprint()).toString();
    }
}
