package dev.gclens.analyzer.result;

/** Counts and sizes as people read them, the same in every locale. */
public final class Quantities {
    private static final String[] UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Quantities() {}

    /** As in {@code 1,000}. Written out because the JDK's formatters add tens of milliseconds to start-up. */
    public static String count(long count) {
        StringBuilder digits = new StringBuilder(Long.toString(count));
        for (int at = digits.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /** As in {@code 1 object} or {@code 2 objects}, for nouns whose plural adds an s. */
    public static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** As in {@code 32 bytes}, {@code 1.5 MiB} or {@code 31 KiB}. */
    public static String bytes(long bytes) {
        if (bytes < 0) {
            return "-" + bytes(-Math.max(bytes, -Long.MAX_VALUE));
        }
        if (bytes < 1024) {
            return count(bytes, "byte");
        }
        int unit = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        double value = bytes / (double) (1L << (10 * unit));
        long tenths = Math.round(value * 10);
        String number = tenths < 100 && tenths % 10 != 0 ? tenths / 10 + "." + tenths % 10 : count(Math.round(value));
        return number + " " + UNITS[unit - 1];
    }
}
