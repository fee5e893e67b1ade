package dev.gclens.analyzer.marking;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.Internals;
import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.load.LoadedHeap;
import dev.gclens.fixtures.synthetic.BdwgcLayout;
import dev.gclens.fixtures.synthetic.SyntheticBdwgc;
import dev.gclens.model.heap.Heap;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FrontierTest {
    @Test
    void servesAWideLevelWholeBeforeTheNext(@TempDir Path directory) {
        SyntheticBdwgc gc = new SyntheticBdwgc(BdwgcLayout.V8_2);
        List<Long> objects = Stream.generate(() -> gc.object(1)).limit(20_000).toList();
        try (LoadedHeap loaded =
                LoadedHeap.open(gc.write(directory.resolve("core")), Internals.settingsOf(Options.DEFAULTS))) {
            Heap heap = loaded.collector().heap();
            List<Integer> level = objects.stream().skip(1).map(heap::cellAt).toList();
            Frontier frontier = new Frontier(heap, loaded.collector().references());
            level.forEach(frontier::add);

            List<Integer> served = new ArrayList<>(List.of(frontier.take()));
            frontier.add(heap.cellAt(objects.getFirst()));
            IntStream.generate(frontier::take).takeWhile(cell -> cell >= 0).forEach(served::add);

            assertThat(served.removeLast()).isEqualTo(heap.cellAt(objects.getFirst()));
            assertThat(served).startsWith(level.getFirst(), level.get(1)).hasSameSizeAs(level);
            assertThat(Set.copyOf(served)).isEqualTo(Set.copyOf(level));
        }
    }
}
