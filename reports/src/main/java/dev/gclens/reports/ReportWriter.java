package dev.gclens.reports;

import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Function;

/** Writes one kind of result in one format. It leaves the stream open. */
@FunctionalInterface
public interface ReportWriter<T> {
    void write(T result, OutputStream out, Presentation presentation) throws IOException;

    /** This writer, for a larger result of which it takes one part. */
    static <T, P> ReportWriter<T> ofPart(Function<T, P> part, ReportWriter<P> writer) {
        return (result, out, presentation) -> writer.write(part.apply(result), out, presentation);
    }
}
