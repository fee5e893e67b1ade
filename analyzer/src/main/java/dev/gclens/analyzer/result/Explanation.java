package dev.gclens.analyzer.result;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer to "why" for one address.
 *
 * @param cell the cell that holds the address, if it is in the heap
 * @param headline the answer, in a line
 * @param path from a root to the cell, if there is one
 * @param retained what would be freed along with the cell, or without the word if the address is not in the heap
 * @param evidence the rules that judged the words in question: whether they are unseen pointers, or no references
 * @param notes further sentences, such as the rule that rejected a word
 */
public record Explanation(
        long address,
        @Nullable Cell cell,
        String headline,
        List<Step> path,
        Tally retained,
        List<Evidence> evidence,
        List<String> notes) {
    public Explanation {
        path = List.copyOf(path);
        evidence = List.copyOf(evidence);
        notes = List.copyOf(notes);
    }
}
