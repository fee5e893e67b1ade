package dev.gclens.reports.text;

import static dev.gclens.analyzer.result.Quantities.bytes;
import static dev.gclens.analyzer.result.Quantities.count;

import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.image.Addresses;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The top of the dominator tree, and the places in it where the bytes pile up. */
final class RetainerText {
    private static final int USUAL_ROOTS = 10;
    private static final int USUAL_CHILDREN = 3;
    private static final int USUAL_FORKS = 3;
    private static final int USUAL_DEPTH = 8;
    private static final int USUAL_PILES = 5;
    private static final int MANY = 10;

    private final Page page;
    private final long liveBytes;
    private final Table table = new Table("rrrl", "retained", "share", "objects", "retainer");

    /** {@code above} has the root, and then the nearest holder if that is another. */
    private record Pile(Retainer objects, List<Retainer> above) {}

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
        long worthy = retainers.stream().filter(this::isWorthShowing).count();
        List<Retainer> shown = page.head(retainers, Math.clamp(worthy, USUAL_CHILDREN, USUAL_ROOTS));
        for (Retainer retainer : shown) {
            branch(retainer, 0, 0);
        }
        page.heading("Largest retainers");
        table.addTo(page);
        page.cutNote(retainers.size() - shown.size(), "retainer");
    }

    /** A node that only passes its bytes on takes none of the depth, so that the tree reaches where they are. */
    private void branch(Retainer retainer, int depth, int forks) {
        row(retainer, depth == 0 ? name(retainer) : "   ".repeat(depth - 1) + "└─ " + name(retainer));
        if (forks < page.presentation().limit(USUAL_FORKS)
                && depth < page.presentation().limit(USUAL_DEPTH)) {
            for (Retainer child : page.head(retainer.children(), USUAL_CHILDREN)) {
                if (isWorthShowing(child)) {
                    boolean passesOn = child.retained().bytes()
                            >= 0.9 * retainer.retained().bytes();
                    branch(child, depth + 1, passesOn ? forks : forks + 1);
                }
            }
        }
    }

    private void piles(List<Retainer> retainers) {
        List<Pile> piles = new ArrayList<>();
        retainers.forEach(root -> findPiles(root, List.of(root), piles));
        piles.sort(Comparator.comparingLong(pile -> -pile.objects.retained().bytes()));
        for (Pile pile : page.head(piles, USUAL_PILES)) {
            String holder = pile.above.size() > 1 ? " in " + name(pile.above.getLast()) + "," : "";
            row(
                    pile.objects,
                    pile.objects.name() + holder + " under "
                            + pile.above.getFirst().name());
        }
        if (!piles.isEmpty()) {
            page.heading("Where the bytes pile up");
            table.addTo(page);
        }
    }

    /** Bytes pile up at the first node, going down, that is many objects, or is itself most of what it retains. */
    private void findPiles(Retainer holder, List<Retainer> above, List<Pile> piles) {
        for (Retainer child : holder.children()) {
            if (!isWorthShowing(child)) {
                continue;
            }
            if (child.own().objects() >= MANY
                    || 2 * child.own().bytes() > child.retained().bytes()) {
                piles.add(new Pile(child, above));
            } else {
                findPiles(child, isVariable(child) ? List.of(child) : List.of(above.getFirst(), child), piles);
            }
        }
    }

    /** An interpreted program's variable says more than the interpreter's root does. A field begins with an operator. */
    private static boolean isVariable(Retainer retainer) {
        return !retainer.field().isEmpty() && Stream.of("->", ".", "[").noneMatch(retainer.field()::startsWith);
    }

    private boolean isWorthShowing(Retainer retainer) {
        return retainer.retained().bytes() >= liveBytes / 100
                || page.presentation().requestedLimit().isPresent();
    }

    private void row(Retainer retainer, String text) {
        Tally retained = retainer.retained();
        table.row(
                bytes(retained.bytes()),
                Table.share(retained.bytes(), liveBytes),
                count(retained.objects()),
                text + (retainer.doubtful() ? "  (doubtful)" : ""));
    }

    private static String name(Retainer retainer) {
        String address = Addresses.hex(retainer.address());
        return retainer.address() == 0 || retainer.name().contains(address)
                ? retainer.name()
                : retainer.name() + " at " + address;
    }
}
