package dev.gclens.reports.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.image.Addresses;
import dev.gclens.reports.ListingPage;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;

/** A JSON object as it is streamed out. Each method adds one field to the innermost open object. */
public final class JsonDocument {
    private static final int SCHEMA = 1;

    // Escaping all but ASCII keeps direction marks and 8-bit controls from a terminal. A document that fails half way
    // must not be closed into one that looks whole.
    static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonWriteFeature.ESCAPE_NON_ASCII)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET, StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .build();

    private final JsonGenerator generator;
    private final UnaryOperator<String> spelling;

    /** Adds the fields of one object. */
    @FunctionalInterface
    public interface Fields {
        void write() throws IOException;
    }

    /** Adds the fields of the object that stands for a value. */
    @FunctionalInterface
    public interface FieldsOf<T> {
        void write(T value, JsonDocument json) throws IOException;
    }

    private JsonDocument(JsonGenerator generator, UnaryOperator<String> spelling) {
        this.generator = generator;
        this.spelling = spelling;
    }

    /** Writes one of our own reports, which start with the version of their schema. */
    public static <T> void write(T value, OutputStream out, FieldsOf<T> fields) throws IOException {
        writeBare(value, out, (_, json) -> {
            json.number("schema", SCHEMA);
            fields.write(value, json);
        });
    }

    /** Writes data for a page to show: without indentation, and with each text made {@link Printable}. */
    public static <T> void writeForDisplay(T value, OutputStream out, FieldsOf<T> fields) throws IOException {
        try (JsonGenerator generator = FACTORY.createGenerator(out)) {
            new JsonDocument(generator, Printable::of).element(value, fields);
        }
    }

    static <T> void writeBare(T value, OutputStream out, FieldsOf<T> fields) throws IOException {
        Separators separators = Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withArrayEmptySeparator("")
                .withObjectEmptySeparator("");
        try (JsonGenerator generator = FACTORY.createGenerator(out)) {
            generator.setPrettyPrinter(new DefaultPrettyPrinter(separators).withArrayIndenter(new DefaultIndenter()));
            new JsonDocument(generator, UnaryOperator.identity()).element(value, fields);
            generator.writeRaw('\n');
        }
    }

    public void text(String name, String value) throws IOException {
        generator.writeStringField(name, spelling.apply(value));
    }

    public void number(String name, long value) throws IOException {
        generator.writeNumberField(name, value);
    }

    /** Adds nothing if the value is absent. */
    public void number(String name, OptionalLong value) throws IOException {
        if (value.isPresent()) {
            number(name, value.getAsLong());
        }
    }

    void flag(String name, boolean value) throws IOException {
        generator.writeBooleanField(name, value);
    }

    public void address(String name, long value) throws IOException {
        text(name, Addresses.hex(value));
    }

    void tally(String name, Tally tally) throws IOException {
        object(name, () -> {
            number("objects", tally.objects());
            number("bytes", tally.bytes());
        });
    }

    public void texts(String name, List<String> values) throws IOException {
        generator.writeArrayFieldStart(name);
        for (String value : values) {
            generator.writeString(spelling.apply(value));
        }
        generator.writeEndArray();
    }

    public void object(String name, Fields fields) throws IOException {
        generator.writeObjectFieldStart(name);
        fields.write();
        generator.writeEndObject();
    }

    public <T> void objects(String name, List<T> values, FieldsOf<T> fields) throws IOException {
        generator.writeArrayFieldStart(name);
        for (T value : values) {
            element(value, fields);
        }
        generator.writeEndArray();
    }

    /** Cells are many, so they go without indentation. */
    void cells(String name, ListingPage cells, FieldsOf<Cell> fields) throws IOException {
        generator.setPrettyPrinter(null);
        generator.writeArrayFieldStart(name);
        cells.writeEach(cell -> {
            generator.writeRaw('\n');
            element(cell, fields);
        });
        generator.writeEndArray();
    }

    private <T> void element(T value, FieldsOf<T> fields) throws IOException {
        generator.writeStartObject();
        fields.write(value, this);
        generator.writeEndObject();
    }
}
