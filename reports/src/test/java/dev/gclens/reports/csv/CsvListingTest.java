package dev.gclens.reports.csv;

import static dev.gclens.reports.Results.render;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.reports.Results;
import java.util.List;
import org.junit.jupiter.api.Test;

class CsvListingTest {
    @Test
    void listsCellsAndRoots() {
        assertThat(render(CsvListing::cells, Results.cells("Node")) + render(CsvListing::roots, Results.roots("a.out")))
                .isEqualTo("""
                address,size,kind,state,type
                0x1f5000,32,normal,reachable,Node
                0x1f5020,32,normal,reachable,Node
                0x1f5040,32,normal,free,
                start,end,kind,name,scanned,pointers,alone_objects,alone_bytes
                0x4000,0x5000,static-data,a.out,true,1,2,64
                0x8000,0xa000,mmap,anonymous,false,0,0,0
                """);
    }

    @Test
    void takesAnyAddressAndARowLongerThanItsBuffer() {
        String type = "T".repeat(100_000);
        Listing cells = Results.listing(
                List.of(new Cell(0, 1, "k", CellState.FREE, type), new Cell(-1, 1, "k", CellState.FREE, "")));
        assertThat(render(CsvListing::cells, cells))
                .endsWith("\n0x0,1,k,free," + type + "\n0xffffffffffffffff,1,k,free,\n");
    }
}
