package dev.gclens.image.open;

import static org.apache.commons.compress.compressors.CompressorStreamFactory.BZIP2;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.GZIP;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.LZ4_FRAMED;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.XZ;
import static org.apache.commons.compress.compressors.CompressorStreamFactory.ZSTANDARD;

import com.github.luben.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;

/** The compression formats in which cores arrive. */
final class Compression {
    private static final Set<String> FORMATS = Set.of(ZSTANDARD, LZ4_FRAMED, GZIP, XZ, BZIP2);

    /** Twice what {@code xz -9} needs. */
    private static final int MAX_DECODER_KIB = 130 * 1024;

    /** That of {@code zstd --long=31}, which suits large cores, and which a decoder refuses by default. */
    private static final int LARGEST_ZSTD_WINDOW_BITS = 31;

    private Compression() {}

    static boolean isCompressed(byte[] head) {
        return format(head).isPresent();
    }

    static Optional<InputStream> decoder(byte[] head, InputStream input) throws IOException {
        Optional<String> format = format(head);
        if (format.equals(Optional.of(ZSTANDARD))) {
            return Optional.of(new ZstdInputStream(input).setLongMax(LARGEST_ZSTD_WINDOW_BITS));
        }
        return format.isEmpty()
                ? Optional.empty()
                : Optional.of(new CompressorStreamFactory(true, MAX_DECODER_KIB)
                        .createCompressorInputStream(format.get(), input));
    }

    private static Optional<String> format(byte[] head) {
        try {
            return Optional.of(CompressorStreamFactory.detect(new ByteArrayInputStream(head)))
                    .filter(FORMATS::contains);
        } catch (CompressorException unknown) {
            return Optional.empty();
        }
    }
}
