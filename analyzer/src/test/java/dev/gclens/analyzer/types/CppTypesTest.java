package dev.gclens.analyzer.types;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CppTypesTest {
    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"-O0", "-O2"})
    void knowsVectorsSmartPointersAndDynamicClasses(String level) {
        try (Dumped dumped = Dumped.of(Dumped.program("shapes.cpp").flags(level).build(), directory)) {
            TypedWord shape = dumped.assertNamed("shapes[1]", Role.POINTER, true);
            assertThat(shape.targetType()).isEqualTo("scene::Circle");
            assertThat(shape.container())
                    .extracting("expression", "typeName", "length", "capacity")
                    .containsExactly("shapes", "vector<scene::Shape*>", 2L, 8L);
            dumped.assertNamed("shapes[2]", Role.SPARE_CAPACITY, true);
            dumped.assertNamed("shapes[1]->origin", Role.POINTER, true);
            assertThat(dumped.word("centre").expression().toString()).isEqualTo("shapes[1]->centre");
            if (level.equals("-O0")) {
                dumped.assertNamed("canvas.cursor->y", Role.NUMBER, true);
                dumped.assertNamed("canvas.focus->y", Role.NUMBER, true);
                dumped.assertNamed("corner.y", Role.NUMBER, true);
            }
        }
    }

    @Test
    void aVectorWhoseStorageIsFreedStillShowsItsPointerButTypesNothingThere() {
        try (Dumped dumped = Dumped.of(Dumped.program("shapes.cpp").flags("-O0").build(), directory)) {
            long storage = dumped.address("shapes[1]") - 8;
            dumped.free(storage);
            List<Long> targets = new ArrayList<>();
            dumped.types.forEachPointer(_ -> true, (_, target, _) -> targets.add(target));

            assertThat(targets).contains(storage);
            assertThat(dumped.types.wordAt(storage)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-g0", "-s"})
    void aClassIsKnownByItsVtableWithoutDebugInformation(String flag) {
        try (Dumped dumped = Dumped.of(Dumped.program("shapes.cpp").flags(flag).build(), directory)) {
            assertThat(dumped.types.typeOf(dumped.address("centre"))).contains("scene::Circle");
            assertThat(dumped.types.wordAt(dumped.address("centre"))).isEmpty();
        }
    }
}
