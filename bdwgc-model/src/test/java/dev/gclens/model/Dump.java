package dev.gclens.model;

import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.open.Snapshots;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.open.CollectorSearch;
import java.nio.file.Path;

/** An open core with its collector, for tests. */
public record Dump(Collector collector) implements AutoCloseable {
    public static Dump of(Path core) {
        return of(core, ModelOptions.DEFAULTS);
    }

    public static Dump of(Path core, ModelOptions options) {
        ProcessImage image = Snapshots.open(core, ImageOptions.DEFAULTS);
        try {
            return new Dump(CollectorSearch.find(image, Symbols.of(image), ThreadMemory.of(image), options));
        } catch (SnapshotException refusal) {
            image.close();
            throw refusal;
        }
    }

    public Prediction prediction() {
        return Prediction.of(collector, collector.marker());
    }

    @Override
    public void close() {
        collector.image().close();
    }
}
