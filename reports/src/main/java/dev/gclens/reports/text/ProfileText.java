package dev.gclens.reports.text;

import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** An allocation profile: the sites with the most live bytes, and then those that allocate most. */
public final class ProfileText {
    private static final int LIVE_SITES = 10;
    private static final int BUSY_SITES = 5;
    private static final int KEEPERS = 3;

    private ProfileText() {}

    public static void write(AllocationProfile profile, OutputStream out, Presentation presentation)
            throws IOException {
        Page page = new Page(presentation);
        page.heading(summary(profile));
        page.line(figures(profile));
        List<AllocationProfile.Entry> live =
                profile.sites().stream().filter(site -> site.live().bytes() > 0).toList();
        list("Live", live, LIVE_SITES, site -> live(site, profile, page), page);
        List<AllocationProfile.Entry> busy = profile.sites().stream()
                .filter(site -> !site.calls().isEmpty())
                .sorted(Comparator.comparingLong(site -> -site.allocated().bytes()))
                .toList();
        list("Allocated", busy, BUSY_SITES, site -> allocated(site, profile, page), page);
        if (!profile.limits().isEmpty()) {
            page.heading("What could not be seen");
            profile.limits().forEach(limit -> page.paragraph(Colour.NONE, "  - ", limit.text()));
        }
        page.writeTo(out);
    }

    public static String summary(AllocationProfile profile) {
        String moment = profile.collection().isPresent()
                ? "collection " + Quantities.count(profile.collection().getAsLong())
                : "the end";
        return profile.program() + " allocated "
                + Quantities.bytes(profile.allocated().bytes()) + ", and "
                + Quantities.bytes(profile.live().bytes()) + " was live at " + moment;
    }

    private static String figures(AllocationProfile profile) {
        Optional<Duration> pause = profile.timeline().stream()
                .flatMap(point -> point.pause().stream())
                .max(Comparator.naturalOrder());
        return time(profile.duration()) + ", " + Quantities.count(profile.collections(), "collection")
                + pause.map(longest -> " (pauses of up to " + time(longest) + ")")
                        .orElse("") + ", "
                + Quantities.count(
                        profile.sites().stream()
                                .mapToLong(AllocationProfile.Entry::samples)
                                .sum(),
                        "sample");
    }

    private static void list(
            String title,
            List<AllocationProfile.Entry> sites,
            int usual,
            Consumer<AllocationProfile.Entry> writer,
            Page page) {
        if (!sites.isEmpty()) {
            page.heading(title);
            List<AllocationProfile.Entry> shown = page.head(sites, usual);
            shown.forEach(writer);
            page.gap();
            page.cutNote(sites.size() - shown.size(), "site");
        }
    }

    private static void live(AllocationProfile.Entry site, AllocationProfile profile, Page page) {
        headline(site.live(), profile.live(), site.liveSamples(), page);
        page.add(Colour.YELLOW, site.isGrowing() ? "   ← keeps growing" : "").line("");
        calls(site, page);
        long known = site.keepers().stream()
                .mapToLong(AllocationProfile.Keeper::bytes)
                .sum();
        for (AllocationProfile.Keeper keeper :
                site.keepers().stream().limit(KEEPERS).toList()) {
            String share = Table.share(keeper.bytes(), known);
            page.add(Colour.GREEN, "    kept by ")
                    .line(keeper.name() + (share.equals("100%") ? "" : " (" + share + ")"));
        }
    }

    private static void allocated(AllocationProfile.Entry site, AllocationProfile profile, Page page) {
        headline(site.allocated(), profile.allocated(), site.samples(), page);
        page.line("");
        calls(site, page);
    }

    private static void headline(Tally part, Tally whole, long samples, Page page) {
        page.gap();
        page.add(Colour.BOLD, "  " + Table.share(part.bytes(), whole.bytes()) + ": " + part)
                .add(Colour.FAINT, samples == 0 ? "" : ", from " + Quantities.count(samples, "sample"));
    }

    private static void calls(AllocationProfile.Entry site, Page page) {
        page.line("    "
                + (site.calls().isEmpty()
                        ? "sites of which no sample was drawn"
                        : site.calls().getFirst()));
        site.calls().stream()
                .skip(1)
                .forEach(caller -> page.add(Colour.FAINT, "    from ").line(caller.toString()));
    }

    private static String time(Duration duration) {
        long tenths = duration.toNanos() / (duration.toSeconds() > 0 ? 100_000_000 : 100_000);
        return tenths / 10 + "." + tenths % 10 + (duration.toSeconds() > 0 ? " s" : " ms");
    }
}
