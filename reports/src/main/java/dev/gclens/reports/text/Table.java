package dev.gclens.reports.text;

import java.util.ArrayList;
import java.util.List;

/** Rows in aligned columns, under a line of titles. */
final class Table {
    private final String alignments;
    private final List<String[]> rows = new ArrayList<>();

    /** {@code alignments} has an {@code l} or an {@code r} for each column. */
    Table(String alignments, String... titles) {
        this.alignments = alignments;
        rows.add(titles);
    }

    void row(String... cells) {
        rows.add(cells);
    }

    void addTo(Page page) {
        int[] widths = new int[alignments.length()];
        for (String[] row : rows) {
            for (int column = 0; column < row.length; column++) {
                widths[column] = Math.max(widths[column], row[column].length());
            }
        }
        Colour colour = Colour.FAINT;
        for (String[] row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < row.length; column++) {
                int padding = widths[column] - row[column].length();
                boolean right = alignments.charAt(column) == 'r';
                line.repeat(' ', 2 + (right ? padding : 0)).append(row[column]);
                line.repeat(' ', right || column == row.length - 1 ? 0 : padding);
            }
            page.add(colour, line.toString().stripTrailing()).line("");
            colour = Colour.NONE;
        }
    }

    /** As in {@code 42%}. What would round to nothing is {@code <1%}. */
    static String share(long part, long whole) {
        long percent = whole == 0 ? 0 : Math.round(100.0 * part / whole);
        return percent == 0 && part > 0 ? "<1%" : percent + "%";
    }
}
