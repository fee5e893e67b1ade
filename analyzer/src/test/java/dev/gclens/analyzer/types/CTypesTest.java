package dev.gclens.analyzer.types;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.Target;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.Progress;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.Frame;
import dev.gclens.image.symbol.Symbol;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class CTypesTest {
    @TempDir
    static Path directory;

    private static Dumped plain;

    @BeforeAll
    static void dump() {
        plain = Dumped.of(Dumped.server("-O0").build(), directory);
    }

    @AfterAll
    static void close() {
        plain.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-O0 -gdwarf-4", "-O2 -gdwarf-5", "-O2 -gdwarf-4 -gz -no-pie -fdebug-types-section"})
    void namesWordsAndFramesAsTheSourceDoes(String flags) {
        try (Dumped dumped = Dumped.of(Dumped.server(flags.split(" ", -1)).build(), directory)) {
            TypedWord context = dumped.assertNamed("server->clients[2]->context", Role.POINTER, true);
            assertThat(context)
                    .extracting("typeName", "targetType", "targetSize")
                    .containsExactly("Node *", "Node", 16L);
            assertThat(context.steps())
                    .extracting(step -> step.label().toString())
                    .containsExactly("", "->clients[2]", "->context");
            assertThat(context.origin().location()).hasToString("server.c:" + line("struct server *server;"));
            dumped.assertNamed("server->grid[1][2]", Role.POINTER, true);
            dumped.assertNamed("cache", Role.POINTER, true);
            assertThat(dumped.assertNamed("local", Role.POINTER, true).origin())
                    .extracting("kind", "function")
                    .containsExactly(Origin.Kind.LOCAL, "main");

            // These lie beyond a signal frame, and with -O2 in registers that callees have saved.
            for (String local : List.of("held", "inner")) {
                assertThat(dumped.types.variable(local).orElseThrow().pointsTo())
                        .hasValue(dumped.address(local + "-target"));
            }
            assertThat(dumped.word("split.items[0]").expression().toString()).isEqualTo("split.items[0]");
            assertThat(dumped.debug.frames(dumped.image.threads().getFirst()))
                    .filteredOn(frame -> frame.file().endsWith("/server.c"))
                    .extracting(Frame::function, Frame::line)
                    .containsExactly(
                            tuple("on_signal", line("abort();")),
                            tuple("stop", line("raise(")),
                            tuple("inlined", line("the inlined call")),
                            tuple("serve", line("the call of it")),
                            tuple("main", line("    serve();")));
            assertThat(dumped.types.advice()).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"I386", "AARCH64"})
    void unwindsAndNamesOnOtherProcessors(Target target) {
        Path library =
                Dumped.program("library.c").on(target).flags("-shared", "-fPIC").build();
        Path executable =
                Dumped.program("server.c").on(target).link(library).flags("-O2").build();
        ImageOptions options = new ImageOptions(executable, null, false, Progress.NONE);
        try (Dumped dumped = new Dumped(Dumped.core(target.command(executable), directory), options)) {
            dumped.assertNamed("server->clients[2]->context", Role.POINTER, true);
            dumped.assertNamed("current", Role.POINTER, true);
            dumped.assertNamed("remembered", Role.POINTER, true);
            assertThat(dumped.types.variable("mine")).isPresent();
            assertThat(dumped.types.variable("held").orElseThrow().pointsTo()).hasValue(dumped.address("held-target"));
        }
    }

    @Test
    void tellsNumbersAndTextFromWhatMayBeAReference() {
        plain.assertNamed("server->clients[2]->context->hash", Role.NUMBER, true);
        plain.assertNamed("server->clients[2]->load", Role.NUMBER, true);
        plain.assertNamed("server->clients[2]->name[8]", Role.TEXT, true);
        plain.assertNamed("server->clients[2]->cookie", Role.POINTER_SIZED_INTEGER, true);
        plain.assertNamed("server->clients[2]->raw[8]", Role.UNKNOWN, false);
        plain.assertNamed("server->clients[2]->either", Role.UNKNOWN, false);
        long server = plain.types.variable("*server").orElseThrow().address();
        assertThat(plain.types.wordAt(server + 4).orElseThrow().role()).isEqualTo(Role.PADDING);
        long bitField = plain.address("server->clients[2]->either") + 8;
        assertThat(plain.types.wordAt(bitField).orElseThrow().role()).isEqualTo(Role.UNKNOWN);
    }

    @Test
    void theLengthOfAnArrayIsAGuessAndSoIsAllThatHangsFromIt() {
        plain.assertNamed("guessed[0]", Role.POINTER, true);
        plain.assertNamed("guessed[5]", Role.POINTER, false);
        plain.assertNamed("mapped[17]", Role.POINTER, false);
        plain.assertNamed("packet->parts[4]", Role.POINTER, false);
        plain.assertNamed("packet->parts[4]->hash", Role.NUMBER, false);
        assertThat(plain.types.typeOf(plain.address("guessed[5]"))).contains("Node *[]");
    }

    @Test
    void aStructWithACountAndACapacityIsAContainer() {
        assertThat(plain.assertNamed("stack.items[1]", Role.POINTER, false).container())
                .extracting("expression", "length", "capacity")
                .containsExactly("stack", 2L, 8L);
        plain.assertNamed("stack.items[2]", Role.SPARE_CAPACITY, false);

        List<Long> pointers = new ArrayList<>();
        Range buffer = plain.at(plain.address("stack.items[1]")).orElseThrow();
        plain.types.forEachPointer(buffer::contains, (address, _, _) -> pointers.add(address));
        assertThat(pointers).containsExactly(buffer.start(), buffer.start() + 8);
    }

    @Test
    void aValueInAPoolWinsOverThePoolButRivalTypesCancelOut() {
        plain.assertNamed("pooled->next", Role.POINTER, true);
        plain.assertNamed("pool[128]", Role.UNKNOWN, false);
        assertThat(plain.word("as_node->next").role()).isEqualTo(Role.UNKNOWN);
        assertThat(plain.types.wordAt(plain.address("released->next"))).isEmpty();
    }

    @Test
    void eachThreadHasItsOwnThreadLocalsInTheProgramAndItsLibraries() {
        List<ThreadState> threads = plain.image.threads();
        assertThat(plain.assertNamed("current", Role.POINTER, true).origin())
                .extracting("kind", "threadId")
                .containsExactly(Origin.Kind.THREAD_LOCAL, threads.getFirst().id());
        assertThat(plain.word("worker-current").origin().threadId())
                .isEqualTo(threads.getLast().id());
        assertThat(plain.assertNamed("remembered", Role.POINTER, true).origin().module())
                .isEqualTo("library");
        assertThat(plain.word("remembered").targetType())
                .as("declared there, defined here")
                .isEqualTo("struct node");
        assertThat(plain.debug.symbols().threadLocalAt(threads.getLast(), plain.address("worker-current") + 1))
                .map(Symbol::name)
                .contains("current");
    }

    @Test
    void aSlotOutOfScopeIsDeadOnlyInUnoptimisedCode() {
        assertThat(plain.types.stackSlot(plain.address("local")).orElseThrow().use())
                .isEqualTo(StackSlot.Use.VARIABLE);
        StackSlot expired = plain.types.stackSlot(plain.address("expired")).orElseThrow();
        assertThat(expired).extracting("function", "use").containsExactly("main", StackSlot.Use.DEAD);
        assertThat(expired.location()).hasToString("server.c:" + line("    serve();"));
        assertThat(plain.types.stackSlot(plain.address("current"))).isEmpty();
        try (Dumped optimised = Dumped.of(Dumped.server("-O2", "-gdwarf-5").build(), directory)) {
            assertThat(optimised
                            .types
                            .stackSlot(optimised.address("expired"))
                            .orElseThrow()
                            .use())
                    .isNotEqualTo(StackSlot.Use.DEAD);
        }
    }

    @Test
    void aVariableInARegisterIsNamed() {
        String source = """
                #include <stdio.h>
                #include <stdlib.h>
                struct node { struct node *next; };
                int main(void) {
                    struct node *kept = malloc(sizeof *kept);
                    printf("kept %p\\n", (void *)kept);
                    fflush(stdout);
                    __asm__ volatile("" : "+r"(kept));
                    *(struct node *volatile *)8 = kept;
                    return !kept->next;
                }
                """;
        try (Dumped dumped = Dumped.of(
                Program.of("crash.c", source).withoutLibgc().flags("-O2").build(), directory)) {
            ThreadState thread = dumped.image.threads().getFirst();
            List<Register> named = thread.registers().stream()
                    .filter(register -> dumped.types.wordIn(thread, register).isPresent())
                    .toList();
            assertThat(named).extracting(Register::value).containsExactly(dumped.address("kept"));
            assertThat(dumped.types
                            .wordIn(thread, named.getFirst())
                            .orElseThrow()
                            .expression()
                            .toString())
                    .isEqualTo("kept");
            assertThat(dumped.types.registerSlot(thread, named.getFirst()).orElseThrow())
                    .extracting("function", "use")
                    .containsExactly("main", StackSlot.Use.VARIABLE);
        }
    }

    @Test
    void aLongChainIsFoldedAndCanBeFollowedBeyondTheBudget() {
        long end = plain.address("chain-end");
        assertThat(plain.word("chain-end").expression().toString()).isEqualTo("chain->next{×2000}->next");

        TypedWord zigzag = plain.word("zigzag-end");
        assertThat(zigzag.expression().toString())
                .isEqualTo("tree->left->right->left->right->left->right->…->left->right");
        assertThat(zigzag.steps().stream().mapToLong(Access::repeats).sum()).isEqualTo(41);

        TypeMap small = TypeMap.of(plain.debug, plain, 100);
        assertThat(small.typeOf(end)).isEmpty();
        long[] slots = new long[2001];
        slots[0] = small.variable("chain").orElseThrow().address();
        for (int i = 1; i < slots.length; i++) {
            slots[i] = plain.image.memory().word(slots[i - 1]);
        }
        small.follow(slots);
        assertThat(small.wordAt(end + 8).orElseThrow().expression().toString()).isEqualTo("chain->next{×2000}->hash");
    }

    @Test
    void everyCellGetsTheTypeThatAnUnboundedWalkGivesIt() {
        List<Long> starts = List.copyOf(plain.allocated.keySet());
        CellTypes cells = TypeMap.of(plain.debug, plain, 1)
                .typeCells(
                        starts.size(),
                        address -> plain.at(address)
                                .map(cell -> Collections.binarySearch(starts, cell.start()))
                                .orElse(-1));

        for (int cell = 0; cell < starts.size(); cell++) {
            assertThat(cells.name(cells.typeOf(cell)))
                    .isEqualTo(plain.types.typeOf(starts.get(cell)).orElse(""));
        }
        assertThat(cells.name(cells.typeOf(starts.indexOf(plain.address("chain-end")))))
                .isEqualTo("struct node");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "*",
                "nothing",
                "serverx",
                "server->",
                "server->nothing",
                "server[",
                "server->clients[-1]",
                "server->clients[99999999999999999999]",
                "server->clients[0]->context",
                "stack.items[8]",
                "work::local"
            })
    void anExpressionThatDenotesNothingIsNotFound(String expression) {
        assertThat(plain.types.variable(expression)).isEmpty();
    }

    @Test
    void anExpressionMayHaveSpacesAndNameItsFunction() {
        assertThat(plain.types.variable(" main::local ").map(Place::address)).contains(plain.address("local"));
        assertThat(plain.types.variable("server -> clients[ 2 ].context").map(Place::address))
                .contains(plain.address("server->clients[2]->context"));
    }

    private static int line(String text) {
        return Dumped.lineOf("server.c", text);
    }
}
