package dev.gclens.model.bdwgc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.catalogue.Snippet;
import dev.gclens.fixtures.oracle.Observation;
import dev.gclens.fixtures.oracle.Oracle;
import dev.gclens.image.Range;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.model.Agreement;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.Collector;
import dev.gclens.model.Dump;
import dev.gclens.model.ModelOptions;
import dev.gclens.model.RootSet;
import dev.gclens.model.Territory;
import dev.gclens.model.Vitals;
import dev.gclens.model.finalization.Finalizer;
import dev.gclens.model.finalization.Ordering;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What discovery reads from real programs, against what their collectors say of themselves. */
class DiscoveryTest {
    @TempDir
    Path directory;

    static List<Libgc> builds() {
        return Stream.concat(Libgc.all().stream(), Stream.of(Libgc.I386, Libgc.AARCH64))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("builds")
    void readsTheCollectorsFigures(Libgc libgc) {
        Observation own = observe(program("figures.c", libgc), libgc);
        try (Dump dump = Dump.of(own.core())) {
            Vitals vitals = dump.collector().vitals();
            Territory territory = dump.collector().territory();
            assertCounters(vitals, own);
            assertThat(vitals.phase()).isEqualTo(Vitals.Phase.IDLE);
            assertThat(territory.window()).isEqualTo(new Range(own.figure("least"), own.figure("greatest")));
            assertThat(territory.sections().ranges().stream()
                            .mapToLong(Range::length)
                            .sum())
                    .isEqualTo(own.figure("heap"));
            for (int stray = 0; stray < 5; stray++) {
                assertThat(territory.blackListed().contains(own.figure("stray" + stray)))
                        .as("stray word %d", stray)
                        .isTrue();
                assertThat(territory.blackListed().contains(own.figure("stray" + stray) + 3 * 4096))
                        .isFalse();
            }
            if (!vitals.version().equals("8.3")) {
                assertThat(vitals.threshold().orElseThrow()).isCloseTo(own.figure("next"), withinPercentage(2));
            }
        }
    }

    @Test
    void theOlderStackOfAParallelMarkIsTheCollectorsOwn() {
        Path program = Snippet.of("wide.c", """
                void **tree(int depth) {
                  void **node = GC_MALLOC(64);
                  for (int i = 0; depth > 0 && i < 8; i++) node[i] = tree(depth - 1);
                  return node;
                }
                void **root;
                int main(void) {
                  setenv("GC_MARKERS", "2", 1);
                  GC_INIT();
                  root = tree(6);
                  for (int i = 0; i < 20; i++) GC_gcollect();
                  stop();
                }
                """).with(Libgc.V8_0).build();
        try (Dump dump = Dump.of(Snippet.dump(program, directory))) {
            Collector collector = dump.collector();
            long variable = Symbols.of(collector.image())
                    .addressOf("main_local_mark_stack")
                    .orElseThrow();
            Range stack = Range.ofLength(collector.memory().word(variable), 64 << 10);

            assertThat(collector.territory().bookkeeping().gapsIn(stack)).isEmpty();
        }
    }

    @Test
    void findsTheCountOfCollectionsInAStaticStrippedProgram() {
        Observation own =
                observe(program("figures.c", Libgc.SYSTEM_STATIC).flags("-static", "-s"), Libgc.SYSTEM_STATIC);
        try (Dump dump = Dump.of(own.core())) {
            assertCounters(dump.collector().vitals(), own);
        }
    }

    @ParameterizedTest
    @MethodSource("builds")
    void tellsThePhaseOfACollection(Libgc libgc) {
        for (Vitals.Phase phase : List.of(Vitals.Phase.MARKING, Vitals.Phase.SWEEPING)) {
            try (Dump dump =
                    Dump.of(observe(program("figures.c", libgc), libgc, phase).core())) {
                assertThat(dump.collector().vitals().phase()).isEqualTo(phase);
            }
        }
    }

    @ParameterizedTest
    @MethodSource("builds")
    void tellsOrderingsApart(Libgc libgc) {
        assertOrderings(program("orderings.c", libgc), libgc);
    }

    @Test
    void tellsOrderingsApartInAStaticStrippedProgram() {
        assertOrderings(program("orderings.c", Libgc.SYSTEM_STATIC).flags("-static", "-s"), Libgc.SYSTEM_STATIC);
    }

    @ParameterizedTest
    @CsvSource({"-s", "-static -s"})
    void findsTheHookOfAStrippedProgramAndAssumesNothingWithoutItsFile(String flags) throws IOException {
        Path built = program("hook.c", Libgc.SYSTEM_STATIC)
                .flags(flags.split(" ", -1))
                .build();
        Path copy = Files.copy(built, directory.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        Observation plain = Oracle.observe(Command.of(copy), Dumper.KERNEL, directory);
        Observation hooked = Oracle.observe(Command.of(copy, "hooked"), Dumper.KERNEL, directory);

        assertThat(hookIn(plain)).isZero();
        assertThat(hookIn(hooked)).isEqualTo(hooked.figure("hook"));
        Files.delete(copy);
        assertThat(hookIn(plain)).isEqualTo(RootSet.UNSEEN_HOOK);
    }

    private static long hookIn(Observation observation) {
        try (Dump dump = Dump.of(observation.core())) {
            return dump.collector().rootSet().hook();
        }
    }

    @ParameterizedTest
    @MethodSource("builds")
    void seesNoHookWhereThereIsNone(Libgc libgc) {
        try (Dump dump = Dump.of(observe(program("hook.c", libgc), libgc).core())) {
            assertThat(dump.collector().rootSet().hook()).isZero();
            assertThat(dump.prediction().blindSpots()).allMatch(spot -> spot.effect() == BlindSpot.Effect.NONE);
        }
    }

    @ParameterizedTest
    @MethodSource("builds")
    void callsPossibleWhatAnUnknownHookMightKeepUntilItsRangesAreStated(Libgc libgc) {
        Observation own = observe(program("hook.c", libgc), libgc, "hooked");
        try (Dump dump = Dump.of(own.core())) {
            assertThat(dump.collector().rootSet().hook()).isEqualTo(own.figure("hook"));
            assertThat(dump.prediction().unknowable().size()).isGreaterThan(990);
            assertThat(dump.prediction().hasUnknownCode()).isTrue();
            assertThat(Agreement.of(dump.collector(), own).wrong()).isEmpty();
        }
        List<Range> pushed = List.of(new Range(own.figure("start"), own.figure("end")));
        try (Dump dump = Dump.of(own.core(), new ModelOptions(List.of(), List.of(), pushed, libgc.pointerMask()))) {
            assertThat(dump.prediction().unknowable().isEmpty()).isTrue();
            assertThat(dump.prediction().kept().size()).isGreaterThanOrEqualTo(1000);
            assertThat(Agreement.of(dump.collector(), own).wrong()).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-static", "-pie"})
    void findsAHookInAStrippedProgramThatHasTheCollectorLinkedIn(String linkage) {
        Program program = program("hook.c", Libgc.SYSTEM_STATIC).flags(linkage, "-s");
        Observation hooked = observe(program, Libgc.SYSTEM_STATIC, "hooked");
        try (Dump with = Dump.of(hooked.core());
                Dump without = Dump.of(observe(program, Libgc.SYSTEM_STATIC).core())) {
            assertThat(with.collector().rootSet().hook()).isEqualTo(hooked.figure("hook"));
            assertThat(without.collector().rootSet().hook()).isZero();
            assertThat(without.prediction().blindSpots())
                    .noneMatch(spot -> spot.text().contains("hook"));
        }
    }

    @Test
    void readsAHeapWiderThanTheTopIndex() {
        Assumptions.assumeTrue(Dumper.kernelIsAvailable(), "only the kernel writes a sparse core");
        Observation own = observe(program("wide-heap.c", Libgc.SYSTEM), Libgc.SYSTEM);
        try (Dump dump = Dump.of(own.core())) {
            Agreement agreement = Agreement.of(dump.collector(), own);
            assertThat(dump.collector().territory().sections().ranges().stream()
                            .mapToLong(Range::length)
                            .sum())
                    .isGreaterThan(8L << 30);
            assertThat(agreement.wrong()).isEmpty();
            assertThat(agreement.kept()).isBetween(2304L, 2400L);
            assertThat(agreement.possible()).isLessThan(10);
        }
    }

    private static void assertCounters(Vitals vitals, Observation own) {
        long version = own.figure("version");
        assertThat(vitals.version()).isEqualTo((version >> 16) + "." + (version >> 8 & 0xFF));
        assertThat(vitals.collections()).hasValue(own.figure("collections"));
        assertThat(vitals.counters().collections()).hasValue(own.figure("counter"));
        assertThat(vitals.bytesSinceCollection()).hasValue(own.figure("allocated"));
    }

    private void assertOrderings(Program program, Libgc libgc) {
        try (Dump dump = Dump.of(observe(program, libgc).core())) {
            assertThat(dump.collector().finalization().registered().stream()
                            .sorted(Comparator.comparingLong(
                                    finalizer -> dump.collector().heap().size(finalizer.cell())))
                            .map(Finalizer::ordering))
                    .containsExactly(Ordering.NORMAL, Ordering.IGNORE_SELF, Ordering.NONE, Ordering.NORMAL);
        }
    }

    private static Program program(String file, Libgc libgc) {
        return Oracle.withProbe(Program.of(Program.source("model/" + file)).flags("-O1", "-w"), libgc);
    }

    private Observation observe(Program program, Libgc libgc, Object... arguments) {
        Object[] words =
                Stream.concat(Stream.of(program.build()), Stream.of(arguments)).toArray();
        return Oracle.observe(libgc.target().command(words), Dumper.KERNEL, directory);
    }
}
