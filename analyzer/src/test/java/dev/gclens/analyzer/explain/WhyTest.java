package dev.gclens.analyzer.explain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.analyzer.result.Step;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.catalogue.Snippet;
import dev.gclens.image.Addresses;
import dev.gclens.image.SnapshotException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Questions about a real program that has debug information. */
class WhyTest {
    private static final int LINKS = 300_000;
    private static final int THREADS = 20;
    private static final Map<String, String> ADDRESSES = new HashMap<>();
    private static Snapshot snapshot;

    @BeforeAll
    static void dump(@TempDir Path directory) {
        Command command = Command.of(Program.of(Program.source("references.c")).build(), LINKS, THREADS);
        try (RunningProgram program = Dumper.KERNEL.start(command, directory)) {
            for (String name : List.of("end", "numbered", "garbage", "unseen", "masked")) {
                ADDRESSES.put(name, "0x" + program.awaitLine(name));
            }
            program.awaitLine("ready");
            snapshot = Snapshot.open(Dumper.KERNEL.end(program, directory), Options.DEFAULTS);
        }
    }

    @AfterAll
    static void close() {
        snapshot.close();
    }

    @Test
    void aLongChainIsOneLineAndIsPreferredToAShortWayThroughANumber() {
        Explanation answer = snapshot.why(ADDRESSES.get("end"));

        assertThat(labels(answer)).containsExactly("chain: struct link *", "->next (299,998 times)", "->next");
        assertThat(answer.path()).allMatch(step -> step.link() == Step.Link.SOUND);
    }

    @Test
    void aGlobalsWayIsPreferredToALocalsShorterOne(@TempDir Path directory) {
        Path program = Snippet.build("ways.c", """
                struct node *list;
                int main(void) {
                  GC_INIT();
                  (list = GC_NEW(struct node))->next = GC_NEW(struct node);
                  void *volatile passing = list->next->next = GC_MALLOC(2000);
                  stop();
                }
                """, "-g0");

        try (Snapshot untyped = Snapshot.open(Snippet.dump(program, directory), Options.DEFAULTS)) {
            List<Cell> large = new ArrayList<>();
            untyped.forEachCell(cell -> {
                if (cell.size() >= 2000 && cell.state() == CellState.REACHABLE) {
                    large.add(cell);
                }
            });
            assertThat(labels(untyped.why(Addresses.hex(large.getFirst().address())))
                            .getFirst())
                    .startsWith("list");
        }
    }

    @Test
    void aDoubtfulWordIsShownWhenThereIsNoOtherWay() {
        Explanation answer = snapshot.why(ADDRESSES.get("numbered"));

        assertThat(labels(answer)).containsExactly("number: uint64_t");
        assertThat(answer.path().getLast().link()).isEqualTo(Step.Link.DOUBTFUL);
        assertThat(answer.retained().objects()).isEqualTo(7);
    }

    @Test
    void thePathIsTheCollectorsAndNotTheProgramsWayThroughMalloc() {
        Explanation answer = snapshot.why(ADDRESSES.get("masked"));

        assertThat(labels(answer)).containsExactly("hash: uint64_t", "->next");
        assertThat(answer.path().get(1).link()).isEqualTo(Step.Link.DOUBTFUL);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        server->clients[2]            | 31     | server->clients[2] keeps 0x
        server                        | 105    | server keeps 0x
        *server                       | 105    | (struct server, 48 bytes) is kept
        server->clients               | 104    | server->clients (32 bytes) has 4 pointers into the heap
        local                         | 4      | local keeps 0x
        work::own                     | 3      | own keeps 0x
        server->clients[1]->checksum  | 0      | keeps nothing, because it is zero
        small                         | 0      | its value is outside the plausible-heap window
        in_malloc[0]                  | 0      | it lies outside every root (malloc chunk
        in_atomic[0]                  | 0      | its object is pointer-free
        main                          | 0      | main is in code or constants of
        0x10                          | 0      | 0x10 is in unmapped memory
        """)
    void saysWhatAVariableKeeps(String expression, long freed, String headline) {
        Explanation answer = snapshot.why(expression);

        assertThat(answer.headline()).contains(headline);
        assertThat(answer.retained().objects()).isEqualTo(freed);
    }

    @Test
    void aWordThatFreesNothingNamesTheOtherHolders() {
        assertThat(snapshot.why("shared").notes())
                .singleElement()
                .asString()
                .contains("Nothing would be freed", "server->clients[0]->shared", "server->clients[3]->shared");
    }

    @Test
    void garbageNamesTheWordsThatPointToItInVain() {
        assertThat(snapshot.why(ADDRESSES.get("garbage")).notes())
                .containsExactly("No word of the process points to it.");
        assertThat(snapshot.why(ADDRESSES.get("unseen")).notes())
                .first()
                .asString()
                .contains("in_malloc[0]", "outside every root");
        assertThat(snapshot.why(ADDRESSES.get("unseen")).evidence())
                .containsExactly(new Evidence("pointer-type", true));
    }

    @Test
    void anUnknownNameIsRefused() {
        assertThatThrownBy(() -> snapshot.why("nowhere"))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining("`nowhere` is neither an address in hex nor a variable");
    }

    @Test
    void eachThreadsStackKeepsItsOwnList() {
        assertThat(snapshot.roots())
                .filteredOn(root -> root.scanned()
                        && root.kind().equals("stack")
                        && root.alone().objects() == 3)
                .hasSize(THREADS);
    }

    @Test
    void oneLocalOfManyThreadsIsOneRetainer() {
        assertThat(snapshot.analyze().retainers())
                .extracting(Retainer::name, root -> root.retained().objects(), Retainer::doubtful)
                .contains(tuple("chain", LINKS - 1L, false), tuple("server", 105L, false), tuple("number", 7L, true))
                .anyMatch(row -> row.toList().getFirst().toString().startsWith("work::own")
                        && row.toList().contains(3L * THREADS));
    }

    private static List<String> labels(Explanation answer) {
        return answer.path().stream()
                .skip(1)
                .map(step -> step.label().replaceFirst(" → .*", ""))
                .toList();
    }
}
