package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.CheckResult;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.watch.Watch;
import dev.gclens.fixtures.catalogue.Snippet;
import dev.gclens.image.trace.Invocation;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Two mistakes never share a fingerprint, and one mistake has one. */
class FingerprintTest {
    private static final String LISTS = """
            struct list { struct node **items; size_t count, capacity; };
            struct owner { struct list first, second; } *owner;
            struct list global;
            SEPARATE void fill(struct list *list, int count) {
              list->items = calloc(list->capacity = count, sizeof *list->items);
              while (list->count < list->capacity) list->items[list->count++] = GC_NEW(struct node);
            }
            int main(int count, char **arguments) {
              struct list one = {0}, two = {0};
              GC_INIT();
              owner = GC_NEW(struct owner);
              struct list *lists[] = {&one, &two, &global, &owner->first, &owner->second};
              for (char *which = arguments[1]; *which; which++) fill(lists[*which - '0'], 40 + 10 * strlen(arguments[1]));
              memset(lists, 0, sizeof lists);
              if (count < 3) stop();
              for (int i = 0; i < 50000; i++) GC_NEW(struct node);
            }
            """;

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"-g", "-g0", "-s"})
    void alikeMistakesAreToldApart(String flag) {
        Path program = Snippet.build("lists.c", LISTS, flag);
        assertThat(inCore(program, "01234")).hasSize(5).doesNotHaveDuplicates();
        // Only a tracer sees that one line allocates all five.
        assertThat(underRun(program, "01234", "go on")).hasSize(1);
    }

    @Test
    void eachKeepsItsOwnWhateverElseIsWrongAndAfterARebuild() {
        Path program = Snippet.build("lists.c", LISTS);
        Path rebuilt = Snippet.build(
                "lists.c", "\n\nlong added[99];\n" + LISTS.replace("struct owner {", "struct owner { long added;"));
        List<String> alone = Stream.of("0", "1", "2", "3", "4")
                .flatMap(which -> inCore(program, which).stream())
                .toList();
        assertThat(inCore(rebuilt, "01234")).containsExactlyInAnyOrderElementsOf(alone);
        assertThat(underRun(program, "1", "go on")).containsExactly(alone.get(1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-g", "-s"})
    void anotherProgramHasOthers(String flag) {
        assertThat(inCore(Snippet.build("lists.c", LISTS, flag), "02"))
                .hasSize(2)
                .doesNotContainAnyElementsOf(inCore(Snippet.build("other.c", LISTS, flag), "02"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-g", "-s"})
    void aQueueIsOneMistakeFromEitherEnd(String flag) {
        Path program = Snippet.build("queue.c", """
                struct link { struct link *next, *previous; struct node *node; long key; } *head, *tail;
                SEPARATE void append(void) {
                  struct link *link = calloc(1, sizeof *link);
                  *link = (struct link){0, tail, GC_NEW(struct node)};
                  tail = *(tail ? &tail->next : &head) = link;
                }
                int main(int count, char **arguments) { GC_INIT(); for (int i = 0; i < 20000; i++) { append(); if (i == 99 && count < 3) stop(); } }
                """, flag);
        assertThat(inCore(program, "")).hasSize(1);
        assertThat(underRun(program, "", "go on")).hasSize(1);
    }

    private List<String> inCore(Path program, String argument) {
        return fingerprints(Summaries.check(Snippet.dump(program, directory, argument)));
    }

    private static List<String> underRun(Path program, String... arguments) {
        Invocation invocation = new Invocation(Stream.concat(Stream.of(program.toString()), Stream.of(arguments))
                .toList());
        return fingerprints(new Watch(Options.DEFAULTS, false, true, true, OptionalLong.empty(), Watch.Listener.NONE)
                .run(invocation)
                .programs()
                .getFirst()
                .result());
    }

    private static List<String> fingerprints(CheckResult result) {
        return result.findings().stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .map(Finding::fingerprint)
                .toList();
    }
}
