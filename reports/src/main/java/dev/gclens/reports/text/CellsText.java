package dev.gclens.reports.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.Addresses;
import dev.gclens.reports.CellRows;
import dev.gclens.reports.ListingPage;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;

/** A listing of cells, with their total. The columns have fixed widths, since the rows are streamed. */
public final class CellsText {

    private CellsText() {}

    public static void write(Listing listing, OutputStream out, Presentation presentation) throws IOException {
        CellRows rows = new CellRows(
                out,
                cell -> number(Long.toString(cell.size()))
                        + (cell.retainedBytes().isPresent()
                                ? number(Long.toString(cell.retainedBytes().getAsLong()))
                                : "")
                        + words(cell.state().label(), cell.kind(), cell.type()));
        for (Cell first : listing.page(0, 1)) {
            String titles = padded("address", Addresses.hex(first.address()).length())
                    + number("size")
                    + (listing.hasRetainedSizes() ? number("retained") : "")
                    + words("state", "kind", "type");
            out.write(titles.getBytes(UTF_8));
        }
        new ListingPage(listing, 0, presentation.listingLimit()).writeEach(rows::write);
        rows.flush();
        Page page = new Page(presentation);
        page.cutNote(listing.total().objects() - presentation.listingLimit(), "cell");
        page.add(
                        Colour.BOLD,
                        Quantities.count(listing.total().objects(), "cell") + ", "
                                + Quantities.bytes(listing.total().bytes()))
                .line("");
        page.writeTo(out);
    }

    private static String number(String digits) {
        return " ".repeat(Math.max(2, 11 - digits.length())) + digits;
    }

    private static String words(String state, String kind, String type) {
        return Printable.of(("  " + padded(state, 13) + padded(kind, 20) + "  " + type).stripTrailing()) + "\n";
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }
}
