package dev.gclens.reports.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Cell;
import dev.gclens.analyzer.result.Evidence;
import dev.gclens.analyzer.result.Explanation;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.image.Addresses;
import dev.gclens.reports.Presentation;
import java.io.IOException;
import java.io.OutputStream;
import java.util.stream.Collectors;

/** The answer to "why". */
public final class ExplanationText {
    private ExplanationText() {}

    public static void write(Explanation explanation, OutputStream out, Presentation presentation) throws IOException {
        Page page = new Page(presentation);
        page.heading(explanation.headline());
        page.gap();
        PathText.write(explanation.path(), page);
        page.gap();
        Cell cell = explanation.cell();
        if (cell != null) {
            String type = cell.type().isEmpty() ? "" : ", " + cell.type();
            page.paragraph(
                    Colour.BOLD,
                    "  cell: ",
                    Addresses.hex(cell.address()) + ", " + Quantities.bytes(cell.size()) + ", " + cell.kind() + type
                            + ", " + cell.state().label());
        }
        if (explanation.retained().objects() > 0) {
            page.paragraph(Colour.BOLD, "  retains: ", explanation.retained() + ", which would be freed without it");
        }
        if (!explanation.evidence().isEmpty()) {
            page.paragraph(
                    Colour.BOLD,
                    "  rules: ",
                    explanation.evidence().stream().map(Evidence::toString).collect(Collectors.joining(", ")));
        }
        for (String note : explanation.notes()) {
            page.paragraph(Colour.CYAN, "  note: ", note);
        }
        out.write((page.toString().stripTrailing() + "\n").getBytes(UTF_8));
    }
}
