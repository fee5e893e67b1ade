package dev.gclens.reports.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.Addresses;
import dev.gclens.reports.CellRows;
import dev.gclens.reports.Cells;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;

/** A listing of cells, with their total. The columns have fixed widths, since the rows are streamed. */
public final class CellsText {
    private final OutputStream out;
    private final CellRows rows;
    private final long limit;
    private long objects;
    private long bytes;

    private CellsText(OutputStream out, long limit) {
        this.out = out;
        this.rows = new CellRows(
                out, cell -> columns(Long.toString(cell.size()), cell.state().label(), cell.kind(), cell.type()));
        this.limit = limit;
    }

    public static void write(Cells cells, OutputStream out, Presentation presentation) throws IOException {
        CellsText listing = new CellsText(out, presentation.listingLimit());
        cells.writeEach(listing::add);
        listing.rows.flush();
        Page page = new Page(presentation);
        page.cutNote(listing.objects - listing.limit, "cell");
        page.add(Colour.BOLD, Quantities.count(listing.objects, "cell") + ", " + Quantities.bytes(listing.bytes))
                .line("");
        page.writeTo(out);
    }

    private void add(Cell cell) throws IOException {
        if (objects == 0) {
            out.write((padded("address", Addresses.hex(cell.address()).length())
                            + columns("size", "state", "kind", "type"))
                    .getBytes(UTF_8));
        }
        if (objects++ < limit) {
            rows.write(cell);
        }
        bytes += cell.size();
    }

    private static String columns(String size, String state, String kind, String type) {
        String line = " ".repeat(Math.max(2, 11 - size.length())) + size + "  " + padded(state, 13) + padded(kind, 20)
                + "  " + type;
        return Printable.of(line.stripTrailing()) + "\n";
    }

    private static String padded(String text, int width) {
        return text + " ".repeat(Math.max(0, width - text.length()));
    }
}
