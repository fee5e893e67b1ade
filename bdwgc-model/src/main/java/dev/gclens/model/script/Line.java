package dev.gclens.model.script;

import dev.gclens.image.SnapshotException;
import java.util.ArrayList;
import java.util.List;

/** One command of a script: its words, without any comment, and where it stands. */
record Line(String script, int number, List<String> words) {
    private static final int LONGEST_QUOTE = 40;

    static Line of(String script, int number, String text) {
        List<String> words = new ArrayList<>();
        for (int start = 0, end; start < text.length() && text.charAt(start) != '#'; start = end + 1) {
            end = start;
            while (end < text.length() && !isBlank(text.charAt(end))) {
                end++;
            }
            if (end > start) {
                words.add(text.substring(start, end));
            }
        }
        return new Line(script, number, words);
    }

    /** The command's own name is word 0. */
    String word(int position) {
        return words.get(position);
    }

    String quoted(int position) {
        String word = word(position);
        return "`" + (word.length() > LONGEST_QUOTE ? word.substring(0, LONGEST_QUOTE) + "…" : word) + "`";
    }

    /** A count of bytes, in decimal or in hex. */
    long bytes(int position) {
        String word = word(position);
        boolean isHex = word.regionMatches(true, 0, "0x", 0, 2);
        try {
            long bytes = isHex ? Long.parseLong(word.substring(2), 16) : Long.parseLong(word);
            if (bytes >= 0 && bytes <= Node.MAX_SIZE) {
                return bytes;
            }
        } catch (NumberFormatException notNumber) {
            throw notBytes(position);
        }
        throw notBytes(position);
    }

    SnapshotException mistake(String message) {
        return new SnapshotException(script + ", line " + number + ": " + message);
    }

    private SnapshotException notBytes(int position) {
        return mistake(quoted(position) + " is not a number of bytes up to 1 TiB: write one such as 32 or 0x20");
    }

    private static boolean isBlank(char character) {
        return Character.isWhitespace(character) || Character.isSpaceChar(character);
    }
}
