package dev.gclens.analyzer.leaks;

import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Subject;

/** A program may give {@code epoll_ctl} its only pointer to something, and only a capture records what it gave. */
final class KernelHolds {
    static final String DOUBT =
            " The program calls epoll_ctl, and a core lacks the pointers that it gave: `gclens run` and `gclens capture` see them.";

    private static final String CALL = "epoll_ctl";

    private KernelHolds() {}

    static boolean areUnseen(Subject subject) {
        boolean isCapture = subject.memory().mappings().stream()
                .anyMatch(mapping -> mapping.residentBytes().isPresent());
        return !isCapture
                && !subject.observed().isTraced()
                && subject.image().modules().stream()
                        .filter(module -> !Area.isSystem(module))
                        .anyMatch(module -> subject.symbols().links(module, CALL));
    }
}
