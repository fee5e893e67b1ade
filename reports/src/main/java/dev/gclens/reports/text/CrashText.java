package dev.gclens.reports.text;

import dev.gclens.analyzer.result.Crash;
import dev.gclens.image.Addresses;

/** The signal that ended a program, and its likeliest explanation. */
final class CrashText {
    private CrashText() {}

    static void write(Crash crash, Page page) {
        String address = crash.faultAddress().isPresent()
                ? " at " + Addresses.hex(crash.faultAddress().getAsLong())
                : "";
        page.add(Colour.RED, "crash: ")
                .add(Colour.BOLD, crash.signal() + " in " + crash.thread() + address)
                .line(crash.place().isEmpty() ? "" : ", " + crash.place());
        if (!crash.explanation().isEmpty()) {
            page.paragraph(Colour.NONE, "  ", crash.explanation());
        }
    }
}
