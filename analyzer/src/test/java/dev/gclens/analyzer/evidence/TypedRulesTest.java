package dev.gclens.analyzer.evidence;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gclens.analyzer.Summaries;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Verdict;
import dev.gclens.fixtures.catalogue.Snippet;
import dev.gclens.image.debug.dwarf.DwarfProcess;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What debug information decides, and what is left when it cannot. */
class TypedRulesTest {
    private static final String CURSOR = """
            struct reader { long line; char *cursor; } *reader;
            SEPARATE void open_text(void) { reader = calloc(1, sizeof *reader); reader->cursor = (char *)GC_MALLOC_ATOMIC(400) + 101; }
            int main(void) { GC_INIT(); GC_MALLOC_ATOMIC(400); open_text(); %s; stop(); }
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            struct node *object; int used;            | slots[i].used = 0                 | released-slot refutes
            struct node *object; int used;            | slots[i].used = 1                 | pointer-type supports
            _Bool isDeleted; struct node *object;     | slots[i].isDeleted = 1            | released-slot refutes
            struct node *object; void (*free)(void *); | slots[i].free = free             | pointer-type supports
            struct node *object; long count;          | slots[i].count = 0                | pointer-type supports
            uint64_t object;                          | 0                                 | data-type refutes
            """)
    void aSlotsFieldsSayWhetherItHoldsAPointer(String fields, String statement, String decision) {
        CheckResult result = check("""
                struct slot { %s } *slots;
                SEPARATE void fill(void) {
                  slots = calloc(50, sizeof *slots);
                  for (int i = 0; i < 50; i++) { slots[i].object = (__typeof__(slots[i].object))GC_NEW(struct node); %s; }
                }
                int main(void) { GC_INIT(); fill(); stop(); }
                """.formatted(fields, statement));
        assertThat(decisions(result)).containsExactly(decision);
    }

    @ParameterizedTest
    @ValueSource(strings = {"char buffer[512]", "pthread_attr_t buffer[8]"})
    void anUnscannedThreadsTextHoldsNothing(String declaration) {
        CheckResult result = check("""
                static volatile int parked;
                SEPARATE void idle(void) { %s; for (int i = 0; i < 8; i++) ((void *volatile *)buffer)[i] = GC_MALLOC(32); wipe(); parked = 1; for (;;) pause(); }
                static void *work(void *unused) { idle(); return unused; }
                int main(void) { pthread_t thread; GC_INIT(); pthread_create(&thread, 0, work, 0); while (!parked) usleep(1000); usleep(20000); stop(); }
                """.formatted(declaration));
        assertThat(decisions(result)).contains("data-type refutes");
        assertThat(result.verdict()).isEqualTo(Verdict.PASS);
    }

    @Test
    void aTypedCursorIsAnErrorBeforeAndAfterTheCollectionUnderOneFingerprint() {
        Finding before = check(CURSOR.formatted("")).findings().getFirst();
        Finding after =
                check(CURSOR.formatted("wipe(); GC_gcollect()")).findings().getFirst();
        assertThat(List.of(before, after))
                .extracting(Finding::rule, Finding::severity, Finding::fingerprint)
                .containsExactly(
                        tuple(Rule.INVISIBLE_POINTER, Severity.ERROR, before.fingerprint()),
                        tuple(Rule.DANGLING_POINTER, Severity.ERROR, before.fingerprint()));
    }

    @Test
    void anOpenHolderPreventsAPassWhileLibdwIsMissing() {
        System.setProperty(DwarfProcess.LIBRARY, directory.resolve("libdw.so.1").toString());
        try {
            assertThat(check(CURSOR.formatted("")).verdict()).isEqualTo(Verdict.INCOMPLETE);
            assertThat(check(CURSOR.formatted("reader->cursor -= 101; wipe(); GC_gcollect()"))
                            .verdict())
                    .isEqualTo(Verdict.INCOMPLETE);
            assertThat(check(CURSOR.formatted("reader->cursor = 0")).verdict()).isEqualTo(Verdict.PASS);
        } finally {
            System.clearProperty(DwarfProcess.LIBRARY);
        }
    }

    @Test
    void aPointerToWhatTheProgramFreedIsItsOwnAffair() {
        CheckResult result = check(CURSOR.formatted("GC_FREE(reader->cursor - 101)"));
        assertThat(decisions(result)).containsExactly("freed-by-hand refutes");
    }

    @Test
    void aRecordThatOnlyAGuessedElementLeadsToHasItsType() {
        CheckResult result = check("""
                struct entry { double weight; struct node *node; } **entries;
                SEPARATE void fill(void) {
                  entries = calloc(8, sizeof *entries);
                  for (int i = 0; i < 2; i++) *(entries[i] = malloc(sizeof **entries)) = (struct entry){0.1, i ? GC_NEW(struct node) : 0};
                }
                int main(void) { GC_INIT(); fill(); stop(); }
                """);
        assertThat(decisions(result)).containsExactly("record-type supports");
    }

    @Test
    void anUnknownHookMayKeepWhatAnyWordPointsTo() {
        CheckResult result = check("""
                struct node **table;
                static void push(void) {}
                SEPARATE void fill(void) { table = GC_MALLOC_ATOMIC(800); for (int i = 0; i < 100; i++) table[i] = GC_NEW(struct node); }
                int main(void) { GC_INIT(); GC_set_push_other_roots(push); fill(); stop(); }
                """);
        assertThat(result.verdict()).isEqualTo(Verdict.INCOMPLETE);
        assertThat(result.findings()).extracting(Finding::severity).containsOnly(Severity.NOTE);
        assertThat(result.heap().possible().objects()).isGreaterThanOrEqualTo(100);
    }

    private static List<String> decisions(CheckResult result) {
        return result.decisions().stream()
                .map(decision -> decision.evidence().toString())
                .toList();
    }

    private CheckResult check(String text) {
        return Summaries.check(Snippet.dump(Snippet.build("typed.c", text), directory));
    }
}
