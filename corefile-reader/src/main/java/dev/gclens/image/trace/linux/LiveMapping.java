package dev.gclens.image.trace.linux;

import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.List;

/**
 * One mapping of a live process.
 *
 * @param permissions as in {@code rw-p}
 * @param name a path, a label such as {@code [stack]}, or empty; as {@link Proc#read} gives it
 * @param writtenBytes private pages that the process has written, in memory or in swap
 * @param flags the kernel's two-letter flags, each with a space on both sides
 */
public record LiveMapping(
        Range range,
        String permissions,
        long offset,
        String name,
        long residentBytes,
        long writtenBytes,
        String flags) {

    /** All the mappings, with their sizes and flags. */
    public static List<LiveMapping> measured(int thread) {
        return parse(Proc.read(Proc.path(thread, "smaps")));
    }

    /** All the mappings, without their sizes and flags, which is much quicker. */
    public static List<LiveMapping> listed(int thread) {
        return parse(Proc.read(Proc.path(thread, "maps")));
    }

    public boolean isReadable() {
        return permissions.charAt(0) == 'r';
    }

    public boolean isWritable() {
        return permissions.charAt(1) == 'w';
    }

    public boolean isExecutable() {
        return permissions.charAt(2) == 'x';
    }

    public boolean isShared() {
        return permissions.charAt(3) == 's';
    }

    public boolean isFile() {
        return name.startsWith("/");
    }

    /** Shared anonymous memory is one of these too. */
    public boolean isDeletedFile() {
        return isFile() && name.endsWith(" (deleted)");
    }

    /** Reading it could disturb a device. */
    public boolean isDevice() {
        return flags.contains(" io ") || flags.contains(" pf ");
    }

    /** Sanitizers reserve terabytes and keep them from dumps. Even listing the touched pages would take seconds. */
    public boolean isShadow() {
        return isKeptFromDumps() && range.length() > 64L << 30;
    }

    /** Of one that was {@link #measured}. */
    public boolean isWorthReading() {
        return !isDevice() && !isShadow() && residentBytes + writtenBytes > 0;
    }

    /** Marked MADV_DONTDUMP. */
    public boolean isKeptFromDumps() {
        return flags.contains(" dd ");
    }

    /** From the text of {@code maps} or {@code smaps}. */
    public static List<LiveMapping> parse(String text) {
        List<LiveMapping> regions = new ArrayList<>();
        int at = 0;
        while (at < text.length()) {
            int end = text.indexOf('\n', at);
            String[] words = text.substring(at, end).split(" ", 6);
            long resident = 0;
            long written = 0;
            String flags = "";
            // An address begins with a digit or a small letter, a mapping's further lines with a capital.
            for (at = end + 1; at < text.length() && Character.isUpperCase(text.charAt(at)); at = end + 1) {
                end = text.indexOf('\n', at);
                if (text.startsWith("Rss:", at) || text.startsWith("Private_Hugetlb:", at)) {
                    resident += size(text, end);
                } else if (text.startsWith("Anonymous:", at) || text.startsWith("Swap:", at)) {
                    written += size(text, end);
                } else if (text.startsWith("VmFlags:", at)) {
                    flags = text.substring(at, end) + " ";
                }
            }
            int dash = words[0].indexOf('-');
            Range range = new Range(hex(words[0].substring(0, dash)), hex(words[0].substring(dash + 1)));
            String name = words.length > 5 ? words[5].stripLeading().replace("\\012", "\n") : "";
            // The vsyscall page lies in the kernel's half.
            if (range.start() >= 0) {
                regions.add(new LiveMapping(range, words[1], hex(words[2]), name, resident, written, flags));
            }
        }
        return regions;
    }

    private static long hex(String digits) {
        return Long.parseUnsignedLong(digits, 16);
    }

    /** From a line that ends as in {@code 132 kB}. */
    private static long size(String text, int lineEnd) {
        int end = lineEnd - " kB".length();
        return 1024 * Long.parseLong(text, text.lastIndexOf(' ', end - 1) + 1, end, 10);
    }
}
