package dev.gclens.analyzer.marking;

import dev.gclens.analyzer.result.Cause;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** Makes a finding's fingerprint from parts that hold no address, line number or offset. */
public final class Fingerprints {
    private Fingerprints() {}

    /** Baselines store these, so the hash (64-bit FNV-1a over the parts' UTF-8) and each cause's parts must not change. */
    public static String of(Cause cause, String... parts) {
        long hash = 0xCBF2_9CE4_8422_2325L;
        for (byte value : (cause.label() + "\0" + String.join("\0", parts)).getBytes(StandardCharsets.UTF_8)) {
            hash = (hash ^ (value & 0xFF)) * 0x100_0000_01B3L;
        }
        return HexFormat.of().toHexDigits(hash);
    }
}
