package dev.gclens.reports.text;

import static dev.gclens.reports.Results.render;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Results;
import java.util.Collections;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

class TextReportTest {
    @Test
    void theFullReportOpensWithTheCrashAndTheVerdict() {
        assertThat(render(AnalysisText::write, Results.analysis("list"))).isEqualTo("""
                crash: SIGSEGV in thread 1 at 0x5008, 8 bytes into a free cell of 32 bytes
                  The likeliest cause is the first error.
                fail: 1 error in core

                error: 1,000 objects (31 KiB) will be freed while the program still uses them   [invisible-pointer: mmap]

                  thread 1, main() at main.zig:14
                  └─ list: ArrayList(*Node)      len 1000, capacity 1024
                     └─ .items → 0x7f3a2c000000  anonymous mapping, 8 KiB   ← the collector does not scan this
                        └─ [0..1000] → Node      32 bytes each

                  object allocated by list() at node.zig:7

                  evidence: The type of list says that these 1,000 words are pointers, and nothing that the collector scans
                            leads to their targets.
                  fix: give the list an allocator backed by GC_malloc, or register the buffer with GC_add_roots
                  certain · holder list.items[0..1000] · example 0x5000 · fingerprint 9f2c41d07ab3e655

                What could not be seen
                  - There is no debug information for libc.so.6.

                Collector
                  program      list (x86-64)
                  backend      bdwgc 8.2
                  settings     interior pointers on
                  phase        idle
                  collections  3
                  allocated    32 KiB since the last collection, 25% of the 128 KiB that starts the next
                  resident     768 KiB of writable memory, 1.5 times the live bytes

                Writable memory by owner
                  owner      mapped  resident
                  collector   1 MiB   768 KiB

                Heap: 1 MiB
                  part          bytes  share  objects
                  live        512 KiB    50%    4,000
                  garbage      31 KiB     3%    1,000
                  internal  768 bytes    <1%        1
                  free        480 KiB    47%

                Objects by kind and size
                     live  objects  garbage  objects  cell  kind
                  125 KiB    4,000   31 KiB    1,000    32  normal

                Objects by type
                     live  objects  garbage  objects   cell  type
                  480 KiB    3,998  0 bytes        0  mixed  list

                Largest retainers
                  retained  share  objects  retainer
                   496 KiB    97%    3,999  list at 0x4010
                   496 KiB    97%    3,999  └─ Entry*[] at 0x9000
                   480 KiB    94%    3,998     └─ 3,998 × Entry

                Where the bytes pile up
                  retained  share  objects  retainer
                   480 KiB    94%    3,998  3,998 × Entry in Entry*[] at 0x9000, under list
                """);
    }

    @Test
    void aGateNamesItsSnapshotsBudgetsAndEntries() {
        assertThat(render(
                        GateText::write,
                        Results.gate("list"),
                        new Presentation(false, false, OptionalLong.of(1), true)))
                .isEqualTo("""
                fail: 2 errors, 1 note, 2 broken budgets in 2 snapshots (1 suppressed)

                  verdict     live  findings                          snapshot
                  fail     512 KiB  1 error, 1 note, 1 broken budget  core.1
                  … and 1 more snapshot (--limit all shows them)

                error: core.1: the live heap is 512 KiB, which is 12 KiB over the budget of 500 KiB   [budget]

                error: list: the live heap is 512 KiB, which is 12 KiB over the budget of 500 KiB   [budget]

                error: 1,000 objects (31 KiB) will be freed while the program still uses them   [invisible-pointer: mmap]

                  thread 1, main() at main.zig:14
                  └─ list: ArrayList(*Node)      len 1000, capacity 1024
                     └─ .items → 0x7f3a2c000000  anonymous mapping, 8 KiB   ← the collector does not scan this
                        └─ [0..1000] → Node      32 bytes each

                  object allocated by list() at node.zig:7

                  evidence: The type of list says that these 1,000 words are pointers, and nothing that the collector scans
                            leads to their targets.
                  fix: give the list an allocator backed by GC_malloc, or register the buffer with GC_add_roots
                  in core.1 · certain · holder list.items[0..1000] · example 0x5000 · fingerprint 9f2c41d07ab3e655

                  … and 2 more findings (--limit all shows them)

                What could not be seen
                  prevents a pass: list: list is cut short.

                Suppressed
                  - 1 object (48 bytes) is kept only by list: list (gclens.supp:2)

                Unused entries, which match no finding
                  - gclens.supp:3: fixed long ago
                """);
    }

    @Test
    void queries() {
        assertThat(render(ExplanationText::write, Results.explanation("head"))
                        + render(CellsText::write, Results.cells("Node"))
                        + render(RootsText::write, Results.roots("a.out")))
                .isEqualTo("""
                0x5008 is kept by head

                  head → 0x5000  32 bytes

                  cell: 0x5000, 32 bytes, normal, head, reachable
                  retains: 2 objects (64 bytes), which would be freed without it
                  rules: dead-slot supports
                  note: No other word keeps it.
                address        size  state        kind                  type
                0x1f5000         32  reachable    normal                Node
                0x1f5020         32  reachable    normal                Node
                0x1f5040         32  free         normal
                3 cells, 96 bytes
                Scanned: 1 range
                  range           size  pointers           alone keeps  kind         name
                  0x4000-0x5000  4 KiB         1  2 objects (64 bytes)  static-data  a.out

                Writable, but not scanned: 1 range
                  range           size  pointers  alone points to  kind  name
                  0x8000-0xa000  8 KiB         0                -  mmap  anonymous
                """);
    }

    @Test
    void colourChangesNoWord() {
        String coloured = render(
                GateText::write, Results.gate("list"), new Presentation(true, true, OptionalLong.empty(), false));
        assertThat(coloured).contains("\u001b[1;31merror: ");
        assertThat(coloured.replaceAll("\u001b\\[[\\d;]+m", ""))
                .isEqualTo(render(GateText::write, Results.gate("list")));
    }

    @Test
    void aListingIsCutOnATerminalOnly() {
        Listing many = Results.listing(
                Collections.nCopies(5000, new Cell(0x7f0000001000L, 16, "normal", CellState.REACHABLE, "")));
        assertThat(render(CellsText::write, many)).hasLineCount(5002);
        assertThat(render(CellsText::write, many, new Presentation(true, false, OptionalLong.empty(), true)))
                .hasLineCount(103)
                .endsWith("… and 4,900 more cells (--limit all shows them)\n5,000 cells, 78 KiB\n");
    }
}
