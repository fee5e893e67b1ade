package dev.gclens.analyzer.grading;

import dev.gclens.analyzer.result.Finding;
import dev.gclens.model.heap.CellSet;
import java.util.List;

/** Finds the mistakes of one kind. Each object counts in one finding only, so a detector is told which are taken. */
@FunctionalInterface
public interface Detector {
    /** Leaves {@code claimed} as it is. */
    Detection detect(CellSet claimed);

    /** Findings, and all the cells that they and those before them account for. */
    record Detection(List<Finding> findings, CellSet claimed) {}
}
