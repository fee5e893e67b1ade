package dev.gclens.reports;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Listing;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The rows of a listing that a report is to have. */
public record ListingPage(Listing listing, long skipped, long count) {

    /** Something done with a cell that may fail to write. */
    @FunctionalInterface
    public interface Writer {
        void write(Cell cell) throws IOException;
    }

    public static ListingPage whole(Listing listing) {
        return new ListingPage(listing, 0, Long.MAX_VALUE);
    }

    public void writeEach(Writer writer) throws IOException {
        try {
            listing.forEach(skipped, count, cell -> {
                try {
                    writer.write(cell);
                } catch (IOException failure) {
                    throw new UncheckedIOException(failure);
                }
            });
        } catch (UncheckedIOException failure) {
            throw failure.getCause();
        }
    }
}
