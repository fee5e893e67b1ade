package dev.gclens.reports;

import dev.gclens.analyzer.result.Cell;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/** Cells in address order, of which there may be too many to hold. They can be visited more than once. */
@FunctionalInterface
public interface Cells {
    void forEach(Consumer<Cell> visitor);

    /** Something done with a cell that may fail to write. */
    @FunctionalInterface
    interface Writer {
        void write(Cell cell) throws IOException;
    }

    default void writeEach(Writer writer) throws IOException {
        try {
            forEach(cell -> {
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
