package dev.gclens.analyzer.result;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Set;

/**
 * What identifies a mistake in another run and after a rebuild.
 *
 * @param aliases others that a stored entry may have for it: those of format version 1, and those that its parts have
 *     while they are seen alone. Unrelated mistakes may share one.
 */
public record Fingerprint(String value, Set<String> aliases) {
    public Fingerprint {
        aliases = Set.copyOf(aliases);
    }

    /** Baselines store these, so the hash (64-bit FNV-1a over the parts' UTF-8) and each cause's parts must not change. */
    public static String hash(Cause cause, String... parts) {
        long hash = 0xCBF2_9CE4_8422_2325L;
        for (byte value : (cause.label() + "\0" + String.join("\0", parts)).getBytes(StandardCharsets.UTF_8)) {
            hash = (hash ^ (value & 0xFF)) * 0x100_0000_01B3L;
        }
        return HexFormat.of().toHexDigits(hash);
    }

    /** Of a mistake that version 1 knew by its {@code parts} alone, and so confused with those of other programs. */
    public static Fingerprint in(String program, Cause cause, String... parts) {
        String anywhere = hash(cause, parts);
        return new Fingerprint(hash(cause, program, anywhere), Set.of(anywhere));
    }

    public Fingerprint with(Collection<String> more) {
        Set<String> all = new HashSet<>(aliases);
        all.addAll(more);
        all.remove(value);
        return new Fingerprint(value, all);
    }
}
