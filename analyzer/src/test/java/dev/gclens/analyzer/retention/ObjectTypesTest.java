package dev.gclens.analyzer.retention;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ObjectTypesTest {
    @TempDir
    Path directory;

    @Test
    void aVtableNamesLiveAndDeadObjectsOfAStrippedProgram() {
        Path program = Program.of("shapes.cpp", """
                #include <gc.h>
                #include <cstdlib>
                #include <new>
                struct Shape { virtual int sides() { return 0; } Shape *next = nullptr; };
                struct Square : Shape { int sides() override { return 4; } };
                Shape *shapes;
                int main() {
                    GC_INIT();
                    for (int i = 0; i < 70; i++) new (GC_MALLOC(sizeof(Shape))) Shape;
                    for (int i = 0; i < 30; i++) {
                        Shape *square = new (GC_MALLOC(sizeof(Square))) Square;
                        square->next = shapes;
                        shapes = square;
                    }
                    abort();
                }
                """).flags("-g0", "-s").build();

        assertThat(types(program)).containsOnly(Map.entry("Shape", 70L), Map.entry("Square", 30L));
    }

    @Test
    void anAllocationSiteNamesWhatDebugInformationDoesNot() {
        Path program = Program.of("sites.c", """
                #define GC_DEBUG
                #include <gc.h>
                #include <stdlib.h>
                struct node { struct node *next; void *data; } *list;
                int main(void) {
                    GC_INIT();
                    for (int i = 0; i < 25; i++) {
                        struct node *node = GC_MALLOC(sizeof *node);
                        *node = (struct node){list, GC_MALLOC_ATOMIC(40)};
                        list = node;
                    }
                    abort();
                }
                """).build();

        Map<String, Long> types = types(program);

        assertThat(types).hasSize(2).containsEntry("struct node", 25L);
        assertThat(types.keySet()).anyMatch(name -> name.matches("object from .*sites.c:9"));
    }

    /** Counts by type, on which the listing of cells and the histogram agree. */
    private Map<String, Long> types(Path program) {
        try (Snapshot snapshot =
                Snapshot.open(Dumper.KERNEL.atCrash(Command.of(program), directory), Options.DEFAULTS)) {
            Map<String, Long> listed = new HashMap<>();
            snapshot.forEachCell(cell -> listed.merge(cell.type(), 1L, Long::sum));
            listed.remove("");
            assertThat(snapshot.analyze().types())
                    .hasSize(listed.size())
                    .allMatch(row -> row.reachable().plus(row.unreachable()).objects() == listed.get(row.name()));
            return listed;
        }
    }
}
