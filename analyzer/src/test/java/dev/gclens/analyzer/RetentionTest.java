package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.fixtures.catalogue.Snippet;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** False retentions and leaks at the edges of their rules. */
class RetentionTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"-g", "-s"})
    void oneStrayNumberAmongThousandsIsFoundThoughItLooksTagged(String flag) {
        List<Finding> findings = check("""
                uint64_t *hashes;
                SEPARATE void fill(void) {
                  hashes = GC_MALLOC(16000 * sizeof *hashes);
                  for (uint64_t i = 0, state = 1; i < 16000; i++) hashes[i] = state = state * 6364136223846793005u + 1442695040888963407u;
                  hashes[9000] = (uintptr_t)GC_MALLOC_ATOMIC(1 << 20) + 5;
                }
                int main(void) { GC_INIT(); GC_expand_hp(4 << 20); fill(); stop(); }
                """, flag);
        assertThat(findings)
                .extracting(Finding::severity, Finding::cause)
                .containsExactly(tuple(Severity.WARNING, Cause.NON_POINTER_DATA));
    }

    @Test
    void numbersThatMostlyPointIntoTheHeapAreStillNumbers() {
        List<Finding> findings = check("""
                uint64_t *offsets;
                SEPARATE void fill(void) {
                  offsets = GC_MALLOC(64 * sizeof *offsets);
                  for (int i = 0; i < 64; i++) offsets[i] = (uintptr_t)GC_MALLOC(64 << 10) + 4001 + 2 * i;
                  for (int i = 0; i < 64; i += 2) GC_FREE(GC_base((void *)offsets[i]));
                }
                int main(void) { GC_INIT(); GC_expand_hp(8 << 20); fill(); stop(); }
                """, "-s");
        assertThat(findings)
                .extracting(Finding::severity, finding -> finding.stake().objects())
                .containsExactly(tuple(Severity.WARNING, 32L));
    }

    @Test
    void aBoxedValueDrawsNoWarningAndNoAdviceThatWouldFreeIt() {
        List<Finding> findings = check("""
                struct value { uint64_t bits; } value;
                SEPARATE void fill(void) { value.bits = (uintptr_t)GC_MALLOC(2 << 20); }
                int main(void) { GC_INIT(); GC_expand_hp(8 << 20); fill(); stop(); }
                """, "-g");
        assertThat(findings).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.NOTE);
            assertThat(finding.fix()).startsWith("change nothing");
        });
    }

    @Test
    void aDeadSlotIsBlamedThoughItsObjectHasAFinalizer() {
        List<Finding> findings = check("""
                static void finish(void *object, void *data) {}
                int main(int count, char **arguments) {
                  GC_INIT();
                  GC_expand_hp(4 << 20);
                  { void *image = GC_MALLOC_ATOMIC(1 << 20); GC_REGISTER_FINALIZER(image, finish, 0, 0, 0); }
                  stop();
                }
                """, "-g");
        assertThat(findings)
                .extracting(finding -> finding.evidence().getFirst().rule())
                .containsExactly("dead-slot");
    }

    @Test
    void anUncollectableObjectIsNoLeakWhileAHiddenPointerOrALeakedChunkHasIt() {
        List<Finding> findings = check("""
                GC_word *hidden;
                SEPARATE void fill(void) {
                  *(hidden = GC_NEW(GC_word)) = GC_HIDE_POINTER(memset(GC_MALLOC_UNCOLLECTABLE(40), 1, 40));
                  *(void *volatile *)malloc(8) = memset(GC_MALLOC_UNCOLLECTABLE(40), 1, 40);
                }
                int main(void) { GC_INIT(); fill(); stop(); }
                """, "-g");
        assertThat(findings)
                .extracting(Finding::severity, Finding::cause)
                .containsExactly(tuple(Severity.NOTE, Cause.NATIVE));
    }

    @Test
    void freeListsOfUncollectableCellsAreNoLeakHoweverMany() {
        SyntheticBdwgc gc = new SyntheticBdwgc(BdwgcLayout.V8_2);
        for (int list = 0; list < 50; list++) {
            gc.objectOfKind(SyntheticBdwgc.UNCOLLECTABLE, gc.objectOfKind(SyntheticBdwgc.UNCOLLECTABLE, 0, 0), 0);
        }
        gc.objectOfKind(SyntheticBdwgc.UNCOLLECTABLE, 0, 42);
        assertThat(Summaries.findings(Summaries.check(gc.write(directory.resolve("core")))))
                .containsExactly("error uncollectable 1 16");
    }

    @Test
    void aCycleThroughCellsThatAMarkProcedureScansIsSeenOnceThatIsExplained() {
        Path program = Snippet.build("cycle.c", """
                static void finish(void *object, void *data) {}
                static struct GC_ms_entry *mark(GC_word *cell, struct GC_ms_entry *top, struct GC_ms_entry *end, GC_word data) {
                  return GC_MARK_AND_PUSH((void *)cell[1], top, end, (void **)cell);
                }
                SEPARATE void link_up(int kind) {
                  struct node *plain = GC_NEW(struct node), *opaque = GC_generic_malloc(sizeof *opaque, kind);
                  (plain->next = opaque)->next = plain;
                  GC_REGISTER_FINALIZER(plain, finish, 0, 0, 0);
                }
                int main(void) { GC_INIT(); link_up(GC_new_kind(GC_new_free_list(), GC_MAKE_PROC(GC_new_proc(mark), 0), 0, 1)); stop(); }
                """);
        CheckResult result = Summaries.check(
                Snippet.dump(program, directory),
                Options.builder().hookRoots(List.of()).build());
        assertThat(result.findings()).extracting(Finding::cause).contains(Cause.FINALIZER_CYCLE);
    }

    private List<Finding> check(String text, String flag) {
        return Summaries.check(Snippet.dump(Snippet.build("retention.c", text, flag), directory)).findings().stream()
                .filter(finding -> finding.cause() != Cause.RUNTIME_INTERNAL)
                .toList();
    }
}
