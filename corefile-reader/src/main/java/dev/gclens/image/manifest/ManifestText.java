package dev.gclens.image.manifest;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.gclens.image.Range;
import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a manifest's JSON value by value, so that a large one takes little memory and each mistake has its line. */
final class ManifestText {
    private static final long ADDRESS_LIMIT = 1L << 57;
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_TRAILING_COMMA, JsonReadFeature.ALLOW_JAVA_COMMENTS)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private final String fileName;
    private final JsonParser parser;

    /** Reads the value at which the text stands. */
    @FunctionalInterface
    interface ValueReader<T> {
        T read() throws IOException;
    }

    /** Reads the value of one field. */
    @FunctionalInterface
    interface FieldReader {
        void read(String name) throws IOException;
    }

    /** Reads one element of an array, and keeps it in its own way. */
    @FunctionalInterface
    interface ElementReader {
        void read() throws IOException;
    }

    ManifestText(String fileName, InputStream input) throws IOException {
        this.fileName = fileName;
        this.parser = JSON.createParser(input);
    }

    /** Reads the one value that the file holds. */
    void document(ElementReader reader) throws IOException {
        try {
            parser.nextToken();
            reader.read();
            if (parser.nextToken() != null) {
                throw mistake("there is more after the closing brace: remove it");
            }
        } catch (JsonProcessingException malformed) {
            String reason = malformed.getOriginalMessage().split("[:\n]| \\(start marker", 2)[0];
            throw mistake(parser.currentLocation().getLineNr(), "this is not valid JSON (" + reason + "): correct it");
        }
    }

    /** Reads an object, and returns the line on which it starts. */
    int object(List<String> required, FieldReader reader) throws IOException {
        expect(parser.currentToken() == JsonToken.START_OBJECT, "an object in braces");
        int line = line();
        Set<String> absent = new HashSet<>(required);
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            parser.nextToken();
            absent.remove(name);
            reader.read(name);
        }
        for (String name : required) {
            if (absent.contains(name)) {
                throw mistake(line, "the object that starts here lacks \"" + name + "\": add it");
            }
        }
        return line;
    }

    void each(ElementReader reader) throws IOException {
        expect(parser.currentToken() == JsonToken.START_ARRAY, "an array in square brackets");
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            reader.read();
        }
    }

    <T> List<T> list(ValueReader<T> reader) throws IOException {
        List<T> values = new ArrayList<>();
        each(() -> values.add(reader.read()));
        return List.copyOf(values);
    }

    String text() throws IOException {
        expect(parser.currentToken() == JsonToken.VALUE_STRING, "text in quotes");
        return parser.getText();
    }

    boolean flag() throws IOException {
        expect(parser.currentToken().isBoolean(), "true or false");
        return parser.getBooleanValue();
    }

    /** Any 64 bits: a JSON integer, or a string of hexadecimal digits after {@code 0x}. */
    long bits() throws IOException {
        String digits = parser.getText().strip();
        boolean isHex = digits.regionMatches(true, 0, "0x", 0, 2);
        // Digits in quotes could be meant as decimal or as hexadecimal.
        if (isHex || parser.currentToken() == JsonToken.VALUE_NUMBER_INT) {
            try {
                return isHex ? Long.parseUnsignedLong(digits.substring(2), 16) : Long.parseUnsignedLong(digits);
            } catch (NumberFormatException notANumber) {
                // Reported below.
            }
        }
        throw expected("a whole number such as 4096 or \"0x1000\"");
    }

    /** An address, a size or an offset. Two of these can be added without overflow. */
    long number() throws IOException {
        long value = bits();
        expect(value >= 0 && value < ADDRESS_LIMIT, "a number below 2^57");
        return value;
    }

    int smallNumber() throws IOException {
        long value = bits();
        expect(value > 0 && value <= Integer.MAX_VALUE, "a number from 1 to " + Integer.MAX_VALUE);
        return (int) value;
    }

    NamedRange range() throws IOException {
        var range = new Object() {
            long start;
            long end;
            String name = "";
        };
        int line = object(List.of("start", "end"), field -> {
            switch (field) {
                case "start" -> range.start = number();
                case "end" -> range.end = number();
                case "name" -> range.name = text();
                default -> throw unknown(field, "start, end or name");
            }
        });
        if (range.end < range.start) {
            throw mistake(line, "the range ends before it starts: give \"end\" as an address, not as a size");
        }
        return new NamedRange(new Range(range.start, range.end), range.name);
    }

    int line() {
        return parser.currentTokenLocation().getLineNr();
    }

    SnapshotException unknown(String field, String known) {
        return mistake("there is no field \"" + field + "\" here: use " + known);
    }

    SnapshotException mistake(String sentence) {
        return mistake(line(), sentence);
    }

    SnapshotException mistake(int line, String sentence) {
        return new SnapshotException(fileName + ", line " + line + ": " + sentence);
    }

    private void expect(boolean holds, String what) throws IOException {
        if (!holds) {
            throw expected(what);
        }
    }

    private SnapshotException expected(String what) throws IOException {
        String found = String.valueOf(parser.getText());
        return mistake("found " + found.substring(0, Math.min(found.length(), 40)) + " where " + what + " belongs");
    }
}
