package dev.gclens.analyzer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.fixtures.Program;
import dev.gclens.fixtures.catalogue.Snippet;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Holders that a run must find although no collection shows a new plain pointer to a lost object. */
class DisguisesTest {
    @Test
    void aFakeStackIsNamedThoughItsObjectsHaveFinalizers() {
        Path program = Snippet.build("fake.c", """
                const char *__asan_default_options(void) { return "detect_stack_use_after_return=1:detect_leaks=0"; }
                void forget(void *node, void *unused) {}
                SEPARATE void fill(struct node **nodes) { for (int i = 0; i < 20; i++) GC_REGISTER_FINALIZER(nodes[i] = GC_NEW(struct node), forget, 0, 0, 0); }
                SEPARATE long sum(void) {
                  struct node *nodes[20];
                  long sum = 0;
                  fill(nodes);
                  for (int i = 0; i < 3; i++) GC_gcollect();
                  for (int i = 0; i < 20; i++) sum += nodes[i]->key;
                  return sum;
                }
                int main(void) { GC_INIT(); sum(); }
                """, "-fsanitize=address");

        assertThat(Watching.errors(Watching.DEFAULT.watch(program)))
                .map(Finding::fix)
                .singleElement()
                .asString()
                .contains("detect_stack_use_after_return=0");
    }

    @Test
    void aPointerThatIsShiftedIntoAPackedStructIsDisguised() {
        Path program = Program.of("shifted.zig", """
                extern fn GC_init() void;
                extern fn GC_gcollect() void;
                extern fn GC_malloc(usize) usize;
                var values: [20]packed struct(u64) { kind: u2, address: u62 } = undefined;
                pub fn main() void {
                    GC_init();
                    for (&values) |*value| value.* = .{ .kind = 1, .address = @intCast(GC_malloc(40)) };
                    for (0..100) |_| _ = GC_malloc(100);
                    GC_gcollect();
                }
                """).build();

        assertThat(Watching.errors(Watching.DEFAULT.watch(program)))
                .map(Finding::cause)
                .containsExactly(Cause.DISGUISED);
    }
}
