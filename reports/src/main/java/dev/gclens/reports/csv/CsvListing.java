package dev.gclens.reports.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.RootRange;
import dev.gclens.image.Addresses;
import dev.gclens.reports.CellRows;
import dev.gclens.reports.ListingPage;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes cells and root ranges as CSV. */
public final class CsvListing {
    private CsvListing() {}

    public static void cells(Listing cells, OutputStream out, Presentation presentation) throws IOException {
        out.write(("address,size,kind,state,type" + (cells.hasRetainedSizes() ? ",retained\n" : "\n")).getBytes(UTF_8));
        CellRows rows = new CellRows(
                out,
                cell -> "," + cell.size() + "," + field(cell.kind()) + ","
                        + cell.state().label() + "," + field(cell.type())
                        + (cell.retainedBytes().isPresent()
                                ? "," + cell.retainedBytes().getAsLong()
                                : "") + "\n");
        ListingPage.whole(cells).writeEach(rows::write);
        rows.flush();
    }

    public static void roots(List<RootRange> roots, OutputStream out, Presentation presentation) throws IOException {
        out.write("start,end,kind,name,scanned,pointers,alone_objects,alone_bytes\n".getBytes(UTF_8));
        for (RootRange root : roots) {
            String row = Addresses.hex(root.start()) + "," + Addresses.hex(root.end()) + "," + field(root.kind()) + ","
                    + field(root.name()) + "," + root.scanned() + "," + root.pointers() + ","
                    + root.alone().objects() + "," + root.alone().bytes() + "\n";
            out.write(row.getBytes(UTF_8));
        }
    }

    /** Untrusted text as one field. An apostrophe goes before what a spreadsheet would take for a formula. */
    public static String field(String text) {
        String field = Printable.of(text);
        if (!field.isBlank() && "=+-@".indexOf(field.stripLeading().charAt(0)) >= 0) {
            field = "'" + field;
        }
        boolean needsQuotes = field.contains(",") || field.contains("\"") || field.contains(";");
        return needsQuotes ? '"' + field.replace("\"", "\"\"") + '"' : field;
    }
}
