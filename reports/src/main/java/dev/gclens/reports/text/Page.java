package dev.gclens.reports.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Quantities;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** A text report as it is put together. All text passes through here, where it is made printable. */
final class Page {
    private static final int WIDTH = 110;

    private final Presentation presentation;
    private final StringBuilder text = new StringBuilder();

    Page(Presentation presentation) {
        this.presentation = presentation;
    }

    Presentation presentation() {
        return presentation;
    }

    /** Adds to the current line. */
    Page add(Colour colour, String piece) {
        String printable = Printable.of(piece);
        text.append(presentation.colour() ? colour.paint(printable) : printable);
        return this;
    }

    /** Adds to the current line, and ends it. */
    void line(String rest) {
        text.append(Printable.of(rest.stripTrailing())).append('\n');
    }

    /** Leaves one empty line, except at the top. */
    void gap() {
        if (text.length() > 1 && text.charAt(text.length() - 2) != '\n') {
            text.append('\n');
        }
    }

    void heading(String title) {
        gap();
        add(Colour.BOLD, title).line("");
    }

    /** Wraps sentences, which start after the lead and hang below their own first word. */
    void paragraph(Colour leadColour, String lead, String sentences) {
        add(leadColour, lead);
        int room = WIDTH - lead.length();
        int start = 0;
        while (sentences.length() - start > room) {
            int space = sentences.lastIndexOf(' ', start + room);
            space = space > start ? space : sentences.indexOf(' ', start + room);
            if (space < 0) {
                break;
            }
            line(sentences.substring(start, space));
            text.repeat(' ', lead.length());
            start = space + 1;
        }
        line(sentences.substring(start));
    }

    /** The start of a list, as long as the reader wants it. */
    <T> List<T> head(List<T> list, long usual) {
        return list.subList(0, (int) Math.min(list.size(), presentation.limit(usual)));
    }

    /** Says how to see what was left out of a list, if anything was. */
    void cutNote(long leftOut, String noun) {
        if (leftOut > 0) {
            add(Colour.FAINT, "  … and " + Quantities.count(leftOut, "more " + noun) + " (--limit all shows them)")
                    .line("");
        }
    }

    void writeTo(OutputStream out) throws IOException {
        out.write(toString().getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
