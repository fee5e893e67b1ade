package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Step;
import java.util.List;

/** Draws a path as a staircase, with the step that is at fault pointed out. */
final class PathText {
    /** A longer path has narrow stairs, so that it stays on the screen. */
    private static final int MOST_WIDE_STEPS = 10;

    private static final int MAX_DETAIL_COLUMN = 60;

    private PathText() {}

    static void write(List<Step> path, Page page) {
        int detailColumn = 0;
        for (int depth = 0; depth < path.size(); depth++) {
            int width = branch(depth, path).length() + path.get(depth).label().length();
            if (!path.get(depth).detail().isEmpty() && width <= MAX_DETAIL_COLUMN) {
                detailColumn = Math.max(detailColumn, width);
            }
        }
        for (int depth = 0; depth < path.size(); depth++) {
            Step step = path.get(depth);
            page.add(Colour.FAINT, branch(depth, path)).add(Colour.NONE, step.label());
            if (!step.detail().isEmpty()) {
                int padding = detailColumn
                        - branch(depth, path).length()
                        - step.label().length();
                page.add(Colour.FAINT, " ".repeat(2 + Math.max(padding, 0)) + step.detail());
            }
            if (!step.remark().isEmpty()) {
                page.add(step.link() == Step.Link.UNSEEN ? Colour.RED : Colour.YELLOW, "   ← " + step.remark());
            }
            page.line("");
        }
    }

    private static String branch(int depth, List<Step> path) {
        return depth == 0 ? "  " : "  " + " ".repeat((depth - 1) * (path.size() > MOST_WIDE_STEPS ? 1 : 3)) + "└─ ";
    }
}
