package dev.gclens.image.malloc;

import dev.gclens.image.Addresses;
import java.util.ArrayList;
import java.util.List;

/** The first few things that are wrong with malloc's records. One overrun can break thousands. */
final class Damage {
    private static final int MAX_REPORTED = 10;

    private final List<String> sentences = new ArrayList<>();

    void report(String subject, long address, String fault) {
        if (sentences.size() < MAX_REPORTED) {
            sentences.add("The malloc " + subject + " at " + Addresses.hex(address) + " " + fault + ".");
        }
    }

    List<String> sentences() {
        return List.copyOf(sentences);
    }
}
