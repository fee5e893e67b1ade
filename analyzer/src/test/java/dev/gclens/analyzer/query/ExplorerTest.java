package dev.gclens.analyzer.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.Snapshot;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Inspection;
import dev.gclens.analyzer.result.Listing;
import dev.gclens.analyzer.result.Match;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.analyzer.result.Retainer;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Program;
import dev.gclens.image.Addresses;
import dev.gclens.image.SnapshotException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExplorerTest {
    private static final Program STORE = Program.of("store.c", """
        #include <gc.h>
        #include <stdlib.h>
        #include <string.h>
        enum colour { RED, GREEN };
        struct item { struct item *next; char name[12]; int count; double price; enum colour colour; };
        struct item *items, **by_number, *favourite, **hidden;
        int main(void) {
            GC_INIT();
            by_number = GC_MALLOC(1000 * sizeof *by_number);
            for (int i = 0; i < 1000; i++) by_number[i] = GC_NEW(struct item);
            favourite = by_number[7];
            /* More than the types' first walk covers. */
            for (int i = 0; i < 250000; i++) {
                struct item *item = GC_NEW(struct item);
                *item = (struct item){items, "s3cret", -i, 1.5, GREEN};
                items = item;
            }
            struct item *volatile passing = items->next->next;
            *(hidden = malloc(8)) = items->next;
            abort();
        }
        """).flags("-g");

    @TempDir
    static Path directory;

    private static Path core;
    private static Snapshot snapshot;

    @BeforeAll
    static void open() {
        core = Dumper.KERNEL.atCrash(Command.of(STORE.build()), directory);
        snapshot = Snapshot.open(core, Options.DEFAULTS);
    }

    @AfterAll
    static void close() {
        snapshot.close();
    }

    @Test
    void showsFieldsByNameAndTypeAndNoValues() {
        Inspection item = snapshot.show("items");

        assertThat(item.fields())
                .extracting(field -> field.name() + ": " + field.type())
                .containsExactly(
                        "->next: struct item *",
                        "->name: char[12]",
                        "->count: int",
                        "->price: double",
                        "->colour: colour");
        assertThat(item.fields()).allMatch(field -> field.value().isEmpty());
        assertThat(item.contents()).isEmpty();
        assertThat(item.retainer().description()).isEqualTo("items");
        assertThat(item.fields().getFirst().retainedBytes())
                .isEqualTo(item.cell().retainedBytes().getAsLong() - item.cell().size());
    }

    @Test
    void showsValuesAndBytesWhenAsked() {
        try (Snapshot open =
                Snapshot.open(core, Options.builder().showContents(true).build())) {
            Inspection item = open.show("items->next");

            assertThat(item.fields())
                    .extracting(Inspection.Field::value)
                    .containsExactly("", "\"s3cret\"", "-249998", "1.5", "GREEN");
            assertThat(item.contents().getFirst().text()).contains("s3cret");
        }
    }

    @Test
    void listsScannedAndUnscannedReferrers() {
        assertThat(snapshot.show("items->next").referrers())
                .extracting(word -> word.name() + " " + word.holder().description() + " " + word.remark())
                .anyMatch(line -> line.matches("->next struct item, .* bytes "))
                .anyMatch(line -> line.matches(".* malloc chunk.* it is not scanned.*"));
    }

    @Test
    void typesReachTheEndOfALongList() {
        Listing list =
                snapshot.objects(ObjectQuery.OBJECTS.below("items", false).sortedBy(ObjectQuery.Order.RETAINED));
        List<Cell> last = list.page(249_998, 5);

        assertThat(list.total().objects()).isEqualTo(250_000);
        assertThat(last).hasSize(2);
        Inspection end = snapshot.show(Addresses.hex(last.getFirst().address()) + "->next");
        assertThat(end.address()).isEqualTo(last.getLast().address());
        assertThat(end.fields().getFirst().value()).isEqualTo("null");
        assertThat(snapshot.show(Addresses.hex(last.getFirst().address()) + "->+0")
                        .address())
                .isEqualTo(end.address());
    }

    @Test
    void pagesCoverAnArrayOnce() {
        List<String> names = new ArrayList<>();
        for (OptionalLong from = OptionalLong.of(0); from.isPresent(); ) {
            Inspection page = snapshot.show("by_number", from.getAsLong(), 64);
            page.fields().stream().filter(field -> field.target() != null).forEach(field -> names.add(field.name()));
            from = page.next();
        }
        assertThat(names)
                .isEqualTo(IntStream.range(0, 1000)
                        .mapToObj(index -> "[" + index + "]")
                        .toList());
        assertThatThrownBy(() -> snapshot.show("by_number", 1 << 20, 1)).isInstanceOf(SnapshotException.class);
    }

    @Test
    void aSortedPageIsThatPartOfTheWholeOrder() {
        for (ObjectQuery.Order order : List.of(ObjectQuery.Order.SIZE, ObjectQuery.Order.RETAINED)) {
            Listing all = snapshot.objects(ObjectQuery.OBJECTS.sortedBy(order));
            List<Cell> whole = all.page(0, Integer.MAX_VALUE);

            assertThat((long) whole.size()).isEqualTo(all.total().objects());
            assertThat(whole)
                    .isSortedAccordingTo(Comparator.comparingLong(
                            cell -> -cell.retainedBytes().orElse(cell.size())));
            assertThat(all.page(30, 20)).isEqualTo(whole.subList(30, 50));
        }
    }

    @Test
    void anObjectRetainsWhatIsListedBelowIt() {
        Cell array = snapshot.show("by_number").cell();
        Listing below = snapshot.objects(ObjectQuery.OBJECTS.below(Addresses.hex(array.address()), false));

        assertThat(below.total())
                .isEqualTo(snapshot.why(Addresses.hex(array.address())).retained());
        assertThat(below.total().bytes()).isEqualTo(array.retainedBytes().getAsLong());
        assertThat(snapshot.objects(ObjectQuery.OBJECTS.below("items->next", true))
                        .total()
                        .objects())
                .isOne();
    }

    @Test
    void aLocalTakesNoCreditFromAGlobalAndSharersAreNamed() {
        List<Retainer> roots = snapshot.analyze().retainers();

        assertThat(roots.getFirst().name()).isEqualTo("items");
        assertThat(roots.getFirst().retained().objects()).isEqualTo(250_000);
        assertThat(roots).extracting(Retainer::name).contains("favourite, shared with by_number");
    }

    @Test
    void searchFindsTypesVariablesAndTheInsideOfAnObject() {
        assertThat(snapshot.search("ITEM")).extracting(Match::name).contains("struct item", "items");
        String inside = Addresses.hex(snapshot.show("items").address() + 9);
        assertThat(snapshot.search(inside))
                .singleElement()
                .extracting(Match::kind)
                .isEqualTo(Match.Kind.OBJECT);
        assertThat(snapshot.search("items->next").getFirst().kind()).isEqualTo(Match.Kind.OBJECT);
    }

    @Test
    void whyGivesTheSameAnswerOnceTheTreeIsKnown() {
        snapshot.prepare();
        List<Cell> leaves = new ArrayList<>();
        snapshot.objects(ObjectQuery.OBJECTS.below("items", false).sortedBy(ObjectQuery.Order.RETAINED))
                .forEach(200_000, 1, leaves::add);
        String deep = Addresses.hex(leaves.getFirst().address());

        for (String what : List.of("*items->next", "*by_number[9]", "*favourite", "items->next->next", deep)) {
            try (Snapshot fresh = Snapshot.open(core, Options.DEFAULTS)) {
                assertThat(snapshot.why(what)).isEqualTo(fresh.why(what));
            }
        }
    }
}
