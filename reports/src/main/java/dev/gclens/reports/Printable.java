package dev.gclens.reports;

/** Makes untrusted text harmless to whatever shows it. */
public final class Printable {
    private Printable() {}

    /** The text with control characters, line ends, direction marks and other invisible characters spelled out. */
    public static String of(String text) {
        StringBuilder result = new StringBuilder(text.length());
        for (int at = 0; at < text.length(); ) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            if (isVisible(character)) {
                result.appendCodePoint(character);
            } else {
                result.append("\\u{").append(Integer.toHexString(character)).append('}');
            }
        }
        return result.toString();
    }

    /** As {@link #of}, for the text or a quoted attribute of an XML or HTML element. */
    public static String markup(String text) {
        return of(text).replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;")
                .replace("'", "&#39;");
    }

    private static boolean isVisible(int character) {
        return switch (Character.getType(character)) {
            case Character.CONTROL,
                    Character.FORMAT,
                    Character.SURROGATE,
                    Character.UNASSIGNED,
                    Character.LINE_SEPARATOR,
                    Character.PARAGRAPH_SEPARATOR -> false;
            default -> true;
        };
    }
}
