package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Confidence;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.fixtures.catalogue.Snippet;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Each program is faulty without an argument, and its silent twin with one. */
class DiagnosesTest {
    private static final String MAIN = """
            static int fixed;
            SEPARATE void work(void);
            int main(int count, char **arguments) { fixed = count > 1; GC_INIT(); work(); stop(); }
            """;

    @TempDir
    Path directory;

    static Stream<Arguments> faults() {
        return Stream.of(
                Arguments.of(Cause.FREED, Severity.WARNING, "token.text", """
                        struct { char *text; size_t length; } token;
                        char *line;
                        void work(void) {
                          token.text = line = GC_STRDUP("let x"), token.length = 3;
                          line = GC_REALLOC(line, 500);
                          if (fixed) token.text = line;
                        }"""),
                Arguments.of(Cause.FINALIZED, Severity.WARNING, "view->pixels", """
                        struct image { long *pixels; };
                        struct view { long *pixels; struct image *image; } *view;
                        void release(void *image, void *unused) { free(((struct image *)image)->pixels); }
                        void work(void) {
                          struct image *image = GC_NEW(struct image);
                          view = GC_NEW(struct view);
                          view->pixels = image->pixels = calloc(64, 8);
                          GC_REGISTER_FINALIZER(image, release, 0, 0, 0);
                          if (fixed) view->image = image;
                        }"""),
                Arguments.of(Cause.WEAK_LINK, Severity.ERROR, "cache[", """
                        void *cache[100];
                        void work(void) {
                          for (int i = 0; i < 100; i++) {
                            void *page = GC_MALLOC_ATOMIC(30000);
                            cache[i] = fixed ? (void *)GC_HIDE_POINTER(page) : page;
                            GC_GENERAL_REGISTER_DISAPPEARING_LINK(&cache[i], page);
                          }
                        }"""),
                Arguments.of(Cause.OVERRUN, Severity.ERROR, "allocated at fault.c", """
                        char *names[3];
                        void work(void) {
                          for (int i = 0; i < 3; i++) strcpy(names[i] = GC_debug_malloc_atomic(8 + fixed, GC_EXTRAS), "8 bytes!");
                        }"""),
                Arguments.of(Cause.FREE_LIST, Severity.ERROR, "free list of 32-byte cells", """
                        void work(void) {
                          struct node *node = GC_NEW(struct node);
                          if (fixed) node->key = 7;
                          GC_FREE(node);
                          if (!fixed) node->key = 7;
                        }"""),
                Arguments.of(Cause.WRONG_FREE, Severity.ERROR, "work() at fault.c", """
                        void work(void) { GC_STRDUP("first"); char *name = GC_STRDUP("second"); if (fixed) GC_FREE(name); else free(name); }"""),
                Arguments.of(Cause.WRONG_FREE, Severity.ERROR, "work() at fault.c", """
                        void work(void) { char *name = strdup("name"); if (fixed) free(name); else GC_FREE(name); }"""),
                Arguments.of(Cause.COLLECTION_DISABLED, Severity.WARNING, "heap", """
                        void work(void) { GC_disable(); if (fixed) GC_enable(); for (int i = 0; i < 40000; i++) GC_MALLOC_ATOMIC(1000); }"""),
                Arguments.of(Cause.FRAGMENTATION, Severity.WARNING, "heap", """
                        void *kept[6000];
                        void work(void) {
                          GC_disable();
                          for (int i = 0; i < 6000 * 20; i++) {
                            void *cell = GC_MALLOC(200);
                            if (fixed ? i < 6000 : i % 20 == 0) kept[fixed ? i : i / 20] = cell;
                          }
                          GC_enable();
                          GC_gcollect();
                        }"""),
                Arguments.of(Cause.SLICE, Severity.WARNING, "words[", """
                        struct { char *start; long length; } words[30];
                        char *texts[30];
                        void work(void) {
                          for (int i = 0; i < 30; i++) {
                            char *text = GC_MALLOC_ATOMIC(1 << 20);
                            words[i].start = text + 5000, words[i].length = 12;
                            if (fixed) texts[i] = text;
                          }
                        }"""),
                Arguments.of(Cause.AWAITING_FINALIZER, Severity.WARNING, "await release", """
                        void **held[400];
                        void release(void *box, void *unused) { free(*(void **)box); }
                        void work(void) {
                          GC_expand_hp(1 << 20);
                          for (int i = 0; i < 400; i++) {
                            void **box = GC_MALLOC(8);
                            *box = malloc(100000);
                            GC_REGISTER_FINALIZER(box, release, 0, 0, 0);
                            if (fixed) held[i] = box;
                          }
                        }"""),
                Arguments.of(Cause.BLACK_LIST, Severity.WARNING, "hashes[", """
                        uintptr_t *hashes;
                        char *buffer;
                        void work(void) {
                          buffer = GC_MALLOC_ATOMIC(1 << 20);
                          char *gone = GC_MALLOC_ATOMIC(40 << 20);
                          hashes = fixed ? GC_MALLOC_ATOMIC(800) : GC_MALLOC(800);
                          for (int i = 0; i < 100; i++) hashes[i] = (uintptr_t)gone + i * 409600 + 3;
                          GC_FREE(gone);
                          GC_gcollect();
                        }"""));
    }

    @ParameterizedTest
    @MethodSource("faults")
    void theFaultIsTheFirstFindingAndItsTwinIsSilent(Cause cause, Severity severity, String holder, String text) {
        Path program = Snippet.build("fault.c", MAIN + text);

        List<Finding> findings = serious(check(program));

        assertThat(findings).map(Finding::cause).containsExactly(cause);
        assertThat(findings.getFirst().severity()).isEqualTo(severity);
        assertThat(findings.getFirst().holder().name()).contains(holder);
        assertThat(serious(check(program, "fixed"))).isEmpty();
    }

    @Test
    void aCrashThroughAReusedCellNamesItsHolderAndAnotherCrashNothing() {
        Path program = Snippet.build("crash.c", MAIN + """
                struct job { struct node *first; long count; };
                struct pair { long left, right; };
                struct queue { struct job *head; } *queue;
                struct pair **pairs;
                struct job *also;
                SEPARATE void add(void) { queue->head = GC_NEW(struct job); queue->head->first = fixed ? (void *)77 : GC_NEW(struct node); also = fixed ? queue->head : 0; }
                void work(void) {
                  queue = calloc(1, sizeof *queue);
                  pairs = GC_MALLOC(9000 * sizeof *pairs);
                  for (int i = 0; i < 60; i++) pairs[i] = GC_NEW(struct pair);
                  add(), wipe(), GC_gcollect();
                  for (int i = 60; i < 9000; i++) (pairs[i] = GC_NEW(struct pair))->left = i;
                  struct job *job = queue->head;
                  exit(job->first->key);
                }""");

        CheckResult faulty = check(program);
        CheckResult other = check(program, "fixed");

        assertThat(faulty.crash().involvesCollector()).isTrue();
        assertThat(faulty.findings().getFirst().holder().name()).endsWith("queue->head");
        assertThat(faulty.findings().getFirst().message()).contains("struct job", "struct pair");
        assertThat(other.crash().explanation()).contains("no sign of the collector");
        assertThat(serious(other)).isEmpty();
    }

    @Test
    void aCrashUnderAnUnknownHookIsNotCleared() {
        Path program = Snippet.build("hooked.c", MAIN + """
                #include <gc/gc_mark.h>
                GC_push_other_roots_proc next;
                void push(void) { if (next) next(); }
                void work(void) {
                  next = GC_get_push_other_roots();
                  GC_set_push_other_roots(push);
                  *(volatile int *)8 = 1;
                }""");

        assertThat(check(program).crash().explanation()).contains("too little to say");
    }

    @Test
    void aDoubleFreeBesideACollectedObjectIsNoWrongFree() {
        Path program = Snippet.build("double.c", MAIN + """
                void work(void) { char *volatile name = GC_STRDUP("name"), *volatile chunk = malloc(40); free(chunk); free(chunk); }""");

        assertThat(serious(check(program))).isEmpty();
    }

    @Test
    void aCrashInAFinalizerSaysSo() {
        Path program = Snippet.build("finalizer.c", MAIN + """
                void release(void *node, void *unused) { ((struct node *)node)->next->key = 1; }
                void work(void) {
                  for (int i = 0; i < 20; i++) GC_REGISTER_FINALIZER_NO_ORDER(GC_NEW(struct node), release, 0, 0, 0);
                  GC_gcollect();
                }""");

        assertThat(check(program).crash().explanation()).contains("in a finalizer", "are unordered");
    }

    @Test
    void aNativeLeakNamesItsDeadOwners() {
        Path program = Snippet.build("owners.c", MAIN + """
                struct image { long width; char *pixels; } *shown;
                void work(void) { for (int i = 0; i < 100; i++) (shown = GC_NEW(struct image))->pixels = malloc(20000); }""");

        assertThat(serious(check(program)).getFirst().message()).contains("at offset 8, as a live struct image does");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            std::map<int, node *> held;                             | held[i] = item                  | held[
            std::set<node *> held;                                  | held.insert(item)               | held[
            std::list<node *> held;                                 | held.push_back(item)            | held[
            std::deque<node *> held;                                | held.push_front(item)           | held[
            std::unordered_map<int, node *> held;                   | held[i] = item                  | ].second
            std::vector<std::optional<node *>> held;                | held.push_back(item)            | .value()
            std::vector<std::variant<double, node *>> held;         | held.push_back(item)            | .get<1>()
            std::function<long()> held;                             | held = [s = std::string(), item] { return item->key; } | held.__item
            """)
    void twoEntriesOfAStandardContainerAreProved(String declaration, String store, String holder) {
        String headers = Stream.of(
                        "deque",
                        "functional",
                        "list",
                        "map",
                        "optional",
                        "set",
                        "string",
                        "unordered_map",
                        "variant",
                        "vector")
                .map(header -> "#include <" + header + ">\n")
                .collect(Collectors.joining());
        Path program = Snippet.build(
                "held.cc",
                headers + MAIN + declaration
                        + "\nvoid work() { for (int i = 0; i < 2; i++) { node *item = GC_NEW(node); " + store
                        + "; } }");

        List<Finding> findings = serious(check(program));

        assertThat(findings).map(Finding::confidence).containsExactly(Confidence.CERTAIN);
        assertThat(findings.getFirst().holder().name()).contains(holder);
    }

    @Test
    void aUnionIsFollowedByItsTagOrItsTargetsSizeAndATypeHasOneName() {
        Path program = Snippet.build("unions.c", MAIN + """
                typedef struct leaf { long a, b; } Leaf;
                struct twig { long c, d; };
                struct trunk { long rings[20]; };
                struct { enum { IS_NUMBER, IS_LEAF, IS_TWIG } tag; union { long number; Leaf *leaf; struct twig *twig; }; } tagged[2];
                union { char *text; struct trunk *trunk; struct twig *twig; } bare;
                struct leaf *roomy;
                void *untyped;
                void work(void) {
                  tagged[0].tag = IS_LEAF, tagged[0].leaf = GC_NEW(Leaf);
                  tagged[1].tag = IS_TWIG, tagged[1].twig = GC_NEW(struct twig);
                  bare.trunk = GC_NEW(struct trunk);
                  roomy = GC_MALLOC(100);
                  untyped = GC_MALLOC(500);
                }""");

        try (Snapshot snapshot = Snapshot.open(Snippet.dump(program, directory), Options.DEFAULTS)) {
            assertThat(snapshot.analyze().types())
                    .map(row -> row.name() + " "
                            + row.reachable().plus(row.unreachable()).objects())
                    .containsExactlyInAnyOrder("struct leaf 2", "struct twig 1", "struct trunk 1", "large object 1");
        }
    }

    @Test
    void aCrashInTheAllocationOfARightReallocIsNoWrongFree() {
        Path program = Snippet.build("grown.c", MAIN + """
                char *native;
                void work(void) {
                  void *small = GC_MALLOC(1000), **freed = GC_MALLOC(1500);
                  GC_FREE(freed);
                  *freed = (void *)8;
                  GC_MALLOC(1500);
                  register char *held __asm__("r15") = native = malloc(40);
                  __asm__ volatile("" : "+r"(held));
                  GC_REALLOC(small, 1500);
                  __asm__ volatile("" : "+r"(held));
                }""");

        CheckResult result = check(program);

        assertThat(result.crash().signal()).isEqualTo("SIGSEGV");
        assertThat(result.findings()).map(Finding::cause).doesNotContain(Cause.WRONG_FREE);
    }

    private CheckResult check(Path program, String... arguments) {
        try (Snapshot snapshot = Snapshot.open(Snippet.dump(program, directory, arguments), Options.DEFAULTS)) {
            return snapshot.check();
        }
    }

    private static List<Finding> serious(CheckResult result) {
        return result.findings().stream()
                .filter(finding -> finding.severity() != Severity.NOTE)
                .toList();
    }
}
