package dev.gclens.reports.text;

import static dev.gclens.analyzer.result.Quantities.bytes;
import static dev.gclens.analyzer.result.Quantities.count;

import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.image.Addresses;
import java.util.List;

/** The top of the dominator tree, and the places in it where the bytes pile up. */
final class RetainerText {
    private static final int USUAL_ROOTS = 10;
    private static final int USUAL_CHILDREN = 3;
    private static final int USUAL_DEPTH = 3;
    private static final int USUAL_PILES = 5;

    private final Page page;
    private final long liveBytes;
    private final Table table = new Table("rrrl", "retained", "share", "objects", "retainer");

    private RetainerText(Page page, long liveBytes) {
        this.page = page;
        this.liveBytes = liveBytes;
    }

    static void write(List<Retainer> retainers, long liveBytes, Page page) {
        if (!retainers.isEmpty()) {
            new RetainerText(page, liveBytes).largest(retainers);
            new RetainerText(page, liveBytes).piles(retainers);
        }
    }

    private void largest(List<Retainer> retainers) {
        List<Retainer> shown = page.head(retainers, USUAL_ROOTS);
        for (Retainer retainer : shown) {
            branch(retainer, 0);
        }
        page.heading("Largest retainers");
        table.addTo(page);
        page.cutNote(retainers.size() - shown.size(), "retainer");
    }

    private void branch(Retainer retainer, int depth) {
        row(retainer, depth == 0 ? name(retainer) : "   ".repeat(depth - 1) + "└─ " + name(retainer));
        if (depth < page.presentation().limit(USUAL_DEPTH)) {
            for (Retainer child : page.head(retainer.children(), USUAL_CHILDREN)) {
                if (isWorthShowing(child)) {
                    branch(child, depth + 1);
                }
            }
        }
    }

    /** Bytes pile up at the first node, going down, that does not pass most of them on to a single object. */
    private void piles(List<Retainer> retainers) {
        List<Retainer> large = retainers.stream().filter(this::isWorthShowing).toList();
        if (large.isEmpty()) {
            return;
        }
        for (Retainer top : page.head(large, USUAL_PILES)) {
            Retainer pile = top;
            while (!pile.children().isEmpty() && passesOn(pile, pile.children().getFirst())) {
                pile = pile.children().getFirst();
            }
            String contents = pile.children().isEmpty()
                    ? ""
                    : " holds " + name(pile.children().getFirst());
            row(pile, name(pile) + contents + (pile.equals(top) ? "" : " (under " + top.name() + ")"));
        }
        page.heading("Where the bytes pile up");
        table.addTo(page);
    }

    private static boolean passesOn(Retainer parent, Retainer child) {
        return child.own().objects() <= 1
                && child.retained().bytes() >= 0.7 * parent.retained().bytes();
    }

    private boolean isWorthShowing(Retainer retainer) {
        return retainer.retained().bytes() >= liveBytes / 100
                || page.presentation().requestedLimit().isPresent();
    }

    private void row(Retainer retainer, String text) {
        Tally retained = retainer.retained();
        table.row(bytes(retained.bytes()), Table.share(retained.bytes(), liveBytes), count(retained.objects()), text + (retainer.doubtful() ? "  (doubtful)" : ""));
    }

    private static String name(Retainer retainer) {
        String address = Addresses.hex(retainer.address());
        return retainer.address() == 0 || retainer.name().contains(address)
                ? retainer.name()
                : retainer.name() + " at " + address;
    }
}
