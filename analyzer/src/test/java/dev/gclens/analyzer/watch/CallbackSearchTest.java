package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Internals;
import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.load.LoadedHeap;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.fixtures.Dumper;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.model.bdwgc.CollectionCallback;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The program's own callback shows whether the variable was found that the collector does not export. */
class CallbackSearchTest {
    @TempDir
    Path directory;

    static Stream<Libgc> collectors() {
        return Stream.concat(Libgc.all().stream(), Stream.of(Libgc.AARCH64));
    }

    @ParameterizedTest
    @MethodSource("collectors")
    void theEventCallbackIsFoundThroughItsSetter(Libgc libgc) {
        Path program = Program.of("callback.c", """
                #include <gc.h>
                void on_event(GC_EventType event) {}
                int main(void) { GC_INIT(); GC_set_on_collection_event(on_event); GC_get_gc_no(); __builtin_trap(); }
                """).with(libgc).build();
        Path core = Dumper.KERNEL.atCrash(libgc.target().command(program), directory);

        try (LoadedHeap snapshot = LoadedHeap.open(
                core, Internals.settingsOf(Options.builder().executable(program).build()))) {
            Subject subject = snapshot.examination().subject();
            long variable =
                    CollectionCallback.find(subject.symbols()).orElseThrow().variable();

            assertThat(subject.symbols().describe(subject.memory().word(variable)))
                    .isEqualTo("on_event");
        }
    }
}
