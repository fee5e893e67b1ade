package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Site;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Tools;
import dev.gclens.fixtures.catalogue.Snippet;
import dev.gclens.image.Addresses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SitesTest {
    private static final Path SOURCE = Program.source("watch/sites.c");

    private final Path program = Program.of(SOURCE).build();

    @ParameterizedTest
    @ValueSource(strings = {"mapping", "cell", "chunk", "wrapper"})
    void twoHoldersFromOneLineAreOneErrorAtThatLine(String kind) throws IOException {
        List<Finding> errors = Watching.errors(Watching.DEFAULT.watch(program, kind));

        assertThat(errors).hasSize(1);
        Finding error = errors.getFirst();
        assertThat(error.site(Site.Role.HOLDER).orElseThrow().calls())
                .map(Call::function)
                .containsExactly("new_table", "main");
        assertThat(error.holder().location().line()).isEqualTo(lineOf(kind));
        assertThat(lineOf(error, Site.Role.OBJECT)).isEqualTo(lineOf("object"));
    }

    @Test
    void twoCallersOfOneFunctionMakeTwoMistakes() {
        Path program = Snippet.build("two.c", """
                struct node **first, **second;
                SEPARATE struct node **table(int count) {
                  struct node **nodes = calloc(count, sizeof *nodes);
                  while (count-- > 0) nodes[count] = GC_NEW(struct node);
                  return nodes;
                }
                int main(void) {
                  GC_INIT();
                  first = table(50);
                  second = table(30);
                  wipe(), GC_gcollect();
                }
                """, "-g");

        assertThat(Watching.errors(Watching.DEFAULT.watch(program))).hasSize(2);
    }

    @Test
    void aStrippedProgramGivesOffsetsThatItsDebugBuildExplains() throws IOException {
        Path stripped = Program.of(SOURCE).flags("-s").build();

        Call call = Watching.errors(Watching.DEFAULT.watch(stripped, "chunk"))
                .getFirst()
                .site(Site.Role.HOLDER)
                .orElseThrow()
                .calls()
                .getFirst();

        assertThat(call.module()).isEqualTo("sites");
        assertThat(Command.of(Tools.program("addr2line"), "-e", program, Addresses.hex(call.offset()))
                        .output())
                .contains("sites.c:" + lineOf("chunk"));
    }

    @Test
    void aChunkThatWasUsedAgainUnseenHasNoSite() {
        Finding error =
                Watching.errors(Watching.DEFAULT.watch(program, "reused")).getFirst();

        assertThat(error.sites()).contains(new Site(Site.Role.HOLDER, List.of()));
    }

    @Test
    void recordsThatAreAllocatedLateAreSampledAsMallocsHeapGrows() {
        Path late = Snippet.build("late.c", """
                struct record { struct record *next; struct node *node; long room[6]; } *records;
                SEPARATE void add(void) {
                  struct record *record = calloc(1, sizeof *record);
                  record->next = records, record->node = GC_NEW(struct node), records = record;
                }
                int main(void) {
                  GC_INIT();
                  for (int i = 0; i < 5000; i++) free(malloc(5000));
                  for (int i = 0; i < 5000; i++) add();
                  wipe(), GC_gcollect();
                }
                """, "-g");

        assertThat(Watching.errors(Watching.DEFAULT.watch(late)))
                .map(error -> error.site(Site.Role.HOLDER)
                        .orElseThrow()
                        .calls()
                        .getFirst()
                        .function())
                .containsExactly("add");
    }

    @Test
    void whatAPrematureFreeGoesOnToBreakIsNoSecondError() {
        Path broken = Snippet.build("broken.c", """
                struct node **table;
                SEPARATE void fill(void) {
                  table = malloc(100 * sizeof *table);
                  for (int i = 0; i < 100; i++) table[i] = GC_NEW(struct node);
                }
                int main(void) {
                  GC_INIT();
                  fill(), wipe(), GC_gcollect();
                  for (int i = 0; i < 5; i++) GC_NEW(struct node);
                  for (int i = 0; i < 100; i++) table[i]->key = 7;
                  struct node *freed = GC_MALLOC(1500);
                  GC_FREE(freed);
                  freed->key = 7;
                  stop();
                }
                """, "-g");

        assertThat(Watching.DEFAULT.run(broken).programs().getFirst().result().findings())
                .filteredOn(finding -> finding.severity() != Severity.NOTE)
                .map(finding -> finding.severity() + " " + finding.cause())
                .containsExactly("ERROR MALLOC", "WARNING FREE_LIST");
    }

    @Test
    void aUseHasItsStack() throws IOException {
        assertThat(lineOf(
                        Watching.errors(Watching.DEFAULT.watch(program, "use")).getFirst(), Site.Role.USE))
                .isEqualTo(lineOf("use"));
    }

    @Test
    void aNativeLeakIsLocatedWhereItWasAllocated() throws IOException {
        Finding leak =
                Watching.DEFAULT.watch(program, "leak").result().findings().getFirst();

        assertThat(leak.cause()).isEqualTo(Cause.NATIVE);
        assertThat(leak.holder().location().line()).isEqualTo(lineOf("leak"));
    }

    @Test
    void zigsAllocatorsAreLeftOut() {
        Path zig = Program.of(Tools.projectRoot().resolve("samples/page-allocator/main.zig"))
                .build();

        Finding error =
                Watching.errors(Watching.DEFAULT.run(zig).programs().getFirst()).getFirst();

        assertThat(error.site(Site.Role.HOLDER).orElseThrow().calls())
                .map(Call::toString)
                .containsExactly("main() at main.zig:11");
    }

    private static int lineOf(Finding finding, Site.Role role) {
        return finding.site(role).flatMap(Site::location).orElseThrow().line();
    }

    private static int lineOf(String mark) throws IOException {
        return 1
                + Files.readAllLines(SOURCE).stream()
                        .map(line -> line.endsWith("/* " + mark + " */"))
                        .toList()
                        .indexOf(true);
    }
}
