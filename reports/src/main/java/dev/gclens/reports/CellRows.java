package dev.gclens.reports;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Cell;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes a line for each cell: its address, then the rest, which neighbours share and so is put together once. */
public final class CellRows {
    private static final int LONGEST_ADDRESS = 18;

    private final OutputStream out;
    private final Function<Cell, String> rest;
    private final byte[] buffer = new byte[1 << 16];
    private int length;
    private @Nullable Cell previous;
    private byte[] previousRest = {};

    /** {@code rest} gives what follows the address, with the line end, and must not depend on the address. */
    public CellRows(OutputStream out, Function<Cell, String> rest) {
        this.out = out;
        this.rest = rest;
    }

    public void write(Cell cell) throws IOException {
        if (previous == null || !alike(previous, cell)) {
            previous = cell;
            previousRest = rest.apply(cell).getBytes(UTF_8);
        }
        if (length + LONGEST_ADDRESS + previousRest.length > buffer.length) {
            flush();
        }
        buffer[length++] = '0';
        buffer[length++] = 'x';
        for (int shift = (63 - Long.numberOfLeadingZeros(cell.address() | 1)) & ~3; shift >= 0; shift -= 4) {
            buffer[length++] = (byte) Character.forDigit((int) (cell.address() >>> shift) & 15, 16);
        }
        if (length + previousRest.length > buffer.length) {
            flush();
            out.write(previousRest);
        } else {
            System.arraycopy(previousRest, 0, buffer, length, previousRest.length);
            length += previousRest.length;
        }
    }

    public void flush() throws IOException {
        out.write(buffer, 0, length);
        length = 0;
    }

    private static boolean alike(Cell one, Cell other) {
        return one.size() == other.size()
                && one.state() == other.state()
                && one.retainedBytes().equals(other.retainedBytes())
                && one.kind().equals(other.kind())
                && one.type().equals(other.type());
    }
}
