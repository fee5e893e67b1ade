package dev.gclens.analyzer.types;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.image.Range;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ZigTypesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"-ODebug", "-fllvm", "-OReleaseFast"})
    void knowsTheStandardContainersFromBothBackEnds(String flag) {
        try (Dumped dumped =
                Dumped.of(Dumped.program("containers.zig").flags(flag).build(), directory)) {
            assertLists(dumped);
            assertVariants(dumped);
            assertTables(dumped);
            dumped.assertNamed("current", Role.POINTER, true);
        }
    }

    private static void assertLists(Dumped dumped) {
        TypedWord item = dumped.assertNamed("list.items[3]", Role.POINTER, true);
        assertThat(item).extracting("targetType", "targetSize").containsExactly("Node", 24L);
        assertThat(item.steps()).extracting(step -> step.label().toString()).containsExactly(".items", "[3]");
        assertThat(item.origin()).extracting("typeName", "function").containsExactly("ArrayList(*Node)", "main");
        assertThat(item.origin().location())
                .hasToString("containers.zig:" + Dumped.lineOf("containers.zig", "the last call"));
        assertThat(item.container().live()).isEqualTo(Range.ofLength(dumped.address("list.items[3]") - 24, 80));
        dumped.assertNamed("list.items[3].next.id", Role.NUMBER, true);
        dumped.assertNamed("list.items[10]", Role.SPARE_CAPACITY, true);
        assertThat(dumped.assertNamed("registry.items[0]", Role.POINTER, true)
                        .origin()
                        .location())
                .hasToString("containers.zig:" + Dumped.lineOf("containers.zig", "var registry"));
        assertThat(dumped.assertNamed("managed.items[9]", Role.POINTER, true)
                        .container()
                        .allocator())
                .isEqualTo("ArenaAllocator on page_allocator");
        assertThat(dumped.word("in-arena").container().expression()).isEqualTo("arena");
    }

    private static void assertVariants(Dumped dumped) {
        dumped.assertNamed("shapes[0].node", Role.POINTER, true);
        dumped.assertNamed("shapes[1].count", Role.NUMBER, true);
        dumped.assertNamed("outcome.value.id", Role.NUMBER, true);
        dumped.assertNamed("maybe[1]", Role.POINTER, true);
        dumped.assertNamed("maybe_row.?.node", Role.POINTER, true);
    }

    private static void assertTables(Dumped dumped) {
        dumped.assertNamed("rows.items(.node)[4]", Role.POINTER, true);
        dumped.assertNamed("rows.items(.score)[4]", Role.NUMBER, true);
        TypedWord value = dumped.word("map-value");
        assertThat(value.expression().toString()).matches("map\\.values\\[\\d+]");
        assertThat(value).extracting("role", "targetType").containsExactly(Role.POINTER, "Node");
        assertThat(value.container())
                .extracting("typeName", "length", "allocator")
                .containsExactly("HashMap(u32, *Node)", 9L, "page_allocator");
        assertThat(dumped.word("map-removed").role()).isEqualTo(Role.SPARE_CAPACITY);
    }
}
