package dev.gclens.cli;

import dev.gclens.analyzer.result.CellState;
import dev.gclens.analyzer.result.Labelled;
import dev.gclens.analyzer.result.ObjectQuery;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.reports.Format;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of options. */
final class Converters {
    private static final String NOT_UTF_8 = "\uFFFD";

    private Converters() {}

    /** Adds the types that need no {@code converter} in an option's annotation. */
    static void register(CommandLine commandLine) {
        commandLine.registerConverter(Path.class, Converters::path);
        commandLine.registerConverter(Range.class, Converters::range);
        commandLine.registerConverter(Format.class, text -> choice(Format.values(), text));
        commandLine.registerConverter(ObjectQuery.Order.class, text -> choice(ObjectQuery.Order.values(), text));
        commandLine.registerConverter(Severity.class, text -> choice(Severity.values(), text));
        commandLine.registerConverter(CellState.class, text -> choice(CellState.values(), text));
    }

    /** Bytes, as in {@code 4096}, {@code 200M} or {@code 1.5 GiB}. Units are powers of 1,024. */
    static final class Size implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            Matcher size = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) ?(?:([KMGT])I?)?B?")
                    .matcher(text.strip().toUpperCase(Locale.ROOT));
            if (size.matches() && (size.group(2) != null || !size.group(1).contains("."))) {
                int power = size.group(2) == null ? 0 : "KMGT".indexOf(size.group(2)) + 1;
                BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
                if (bytes.toBigInteger().bitLength() < Long.SIZE) {
                    return bytes.longValue();
                }
            }
            throw new TypeConversionException("'" + text + "' is not a size such as 4096, 64K or 1.5G");
        }
    }

    /** A word in hexadecimal, with or without {@code 0x}. */
    static final class Hexadecimal implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return Addresses.parse(text.strip()).orElseThrow(() -> notHexadecimal(text));
        }
    }

    /** A count, or {@code all}. */
    static final class ListLength implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            if (text.equalsIgnoreCase("all")) {
                return Long.MAX_VALUE;
            }
            if (!text.matches("[1-9]\\d{0,17}")) {
                throw new TypeConversionException("'" + text + "' is neither a count from 1 nor 'all'");
            }
            return Long.parseLong(text);
        }
    }

    /** As in /proc/PID/maps: two hexadecimal addresses, the second one excluded. */
    static Range range(String text) {
        String[] ends = text.split("-", -1);
        if (ends.length != 2) {
            throw new TypeConversionException("'" + text + "' is not a range such as 0x1000-0x2000");
        }
        Range range = new Range(new Hexadecimal().convert(ends[0]), new Hexadecimal().convert(ends[1]));
        if (range.isEmpty() || range.start() < 0) {
            throw new TypeConversionException(
                    "'" + text + "' holds no address of a process: the end must lie above the start");
        }
        return range;
    }

    private static TypeConversionException notHexadecimal(String text) {
        return new TypeConversionException("'" + text + "' is not a hexadecimal number such as 0x7f3a2c000000");
    }

    /** An empty argument is an unset shell variable, and must not stand for the working folder. */
    private static Path path(String text) {
        if (text.isEmpty()) {
            throw new TypeConversionException("the file's name is empty");
        }
        Path path = Path.of(text);
        return text.contains(NOT_UTF_8) ? asListed(path) : path;
    }

    /** The JVM has replaced the argument's bytes that are no UTF-8, but a path from a folder's listing keeps them. */
    private static Path asListed(Path path) {
        Path found = path.isAbsolute() ? Path.of("/") : Path.of("");
        for (Path name : path) {
            if (!name.toString().contains(NOT_UTF_8)) {
                found = found.resolve(name);
                continue;
            }
            try (Stream<Path> entries = Files.list(found)) {
                List<Path> alike = entries.filter(
                                entry -> String.valueOf(entry.getFileName()).equals(name.toString()))
                        .toList();
                if (alike.size() != 1) {
                    throw new TypeConversionException("the name " + path + " is not UTF-8, and "
                            + (alike.isEmpty()
                                    ? "no file has it: choose one that is"
                                    : "several files fit it: rename the one that you mean"));
                }
                found = alike.getFirst();
            } catch (IOException failure) {
                throw UsageException.cannot("read " + found, failure);
            }
        }
        return found;
    }

    private static <E extends Labelled> E choice(E[] choices, String text) {
        return Labelled.find(choices, text)
                .orElseThrow(
                        () -> new TypeConversionException("'" + text + "' is not one of " + Labelled.list(choices)));
    }
}
