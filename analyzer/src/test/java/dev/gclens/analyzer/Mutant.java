package dev.gclens.analyzer;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.gclens.image.Range;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** An input file that is damaged anew for each trial. */
interface Mutant {
    /** Undoes the last damage, and does other damage. */
    void damage(SplittableRandom random) throws IOException;

    /** Replaces up to three of a text's tokens, by others of its own or by odd ones. */
    static Mutant ofText(Path file, String text, String separator, List<String> odd) {
        String[] tokens = text.split(separator, -1);
        Map<String, List<String>> byShape = Stream.of(tokens).collect(Collectors.groupingBy(Mutant::shape));
        return random -> {
            String[] changed = tokens.clone();
            for (int left = 1 + random.nextInt(3); left > 0; left--) {
                int place = random.nextInt(tokens.length);
                // A token of the same shape keeps the text well formed, so that the damage gets past the parser.
                List<String> alike = byShape.get(shape(tokens[place]));
                List<String> choices = random.nextInt(4) == 0 ? odd : alike;
                changed[place] = choices.get(random.nextInt(choices.size()));
            }
            // Truncating a file makes some file systems flush it.
            Files.deleteIfExists(file);
            Files.writeString(file, String.join("", changed));
        };
    }

    /** Changes up to {@code most} of the non-zero words in parts of a file, in place. */
    static Mutant ofWords(Path file, Predicate<ProgramHeader> segments, boolean withHeaders, int most)
            throws IOException {
        try (FileChannel channel = FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            MemorySegment bytes = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size(), Arena.ofAuto());
            List<ProgramHeader> headers = ElfFile.parse(bytes).orElseThrow().programHeaders();
            List<Range> parts =
                    new ArrayList<>(withHeaders ? List.of(new Range(16, 64 + 56L * headers.size())) : List.of());
            headers.stream()
                    .filter(segments)
                    .forEach(header -> parts.add(Range.ofLength(header.offset(), header.fileSize())));
            int step = withHeaders ? 4 : 8;
            long[] places = parts.stream()
                    .flatMapToLong(
                            part -> LongStream.iterate(part.start(), at -> at + 8 <= part.end(), at -> at + step))
                    .filter(at -> bytes.get(JAVA_LONG_UNALIGNED, at) != 0)
                    // The collector's index is thousands of equal words, which would draw nearly all the damage.
                    .filter(at -> bytes.get(JAVA_LONG_UNALIGNED, at) != bytes.get(JAVA_LONG_UNALIGNED, at - 8))
                    .toArray();
            Deque<long[]> undo = new ArrayDeque<>();
            return random -> {
                while (!undo.isEmpty()) {
                    bytes.set(JAVA_LONG_UNALIGNED, undo.peek()[0], undo.pop()[1]);
                }
                for (int left = 1 + random.nextInt(most); left > 0; left--) {
                    long at = places[random.nextInt(places.length)];
                    long word = bytes.get(JAVA_LONG_UNALIGNED, at);
                    undo.push(new long[] {at, word});
                    bytes.set(
                            JAVA_LONG_UNALIGNED,
                            at,
                            changed(
                                    word,
                                    bytes.get(JAVA_LONG_UNALIGNED, places[random.nextInt(places.length)]),
                                    random));
                }
            };
        }
    }

    private static long changed(long word, long another, SplittableRandom random) {
        long[] choices = {
            word ^ (1L << random.nextInt(64)),
            word + 8L * random.nextInt(-8, 8),
            another,
            -1L >>> random.nextInt(64),
            0,
            random.nextLong()
        };
        return choices[random.nextInt(choices.length)];
    }

    private static String shape(String token) {
        String text = token.strip();
        return text.replaceAll("(0x)?[0-9][0-9a-f]*", "0")
                .replaceAll("[A-Z][a-z]*", "A")
                .replaceAll("[a-z_]+", "a");
    }
}
