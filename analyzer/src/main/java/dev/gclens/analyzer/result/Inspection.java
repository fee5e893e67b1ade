package dev.gclens.analyzer.result;

import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * One object, variable or other piece of memory, with a page of its fields.
 *
 * @param name what was asked for, unless that was an address
 * @param description as in {@code Node, 32 bytes} or {@code malloc chunk, 8 KiB}
 * @param cell the cell that it lies in, if it is in the heap
 * @param retainer the nearest object or root without which it would be freed, if it is a kept object
 * @param site the calls that allocated it, innermost first, if they are known
 * @param next the offset at which the next page of fields begins, if there is one
 * @param contents the page's bytes; empty unless contents may be shown
 * @param referrers the first of the {@code referrerCount} words that point into it
 */
public record Inspection(
        String name,
        long address,
        long size,
        String description,
        @Nullable Cell cell,
        @Nullable Link retainer,
        List<Call> site,
        List<Field> fields,
        OptionalLong next,
        List<Bytes> contents,
        List<Referrer> referrers,
        long referrerCount) {

    public Inspection {
        site = List.copyOf(site);
        fields = List.copyOf(fields);
        contents = List.copyOf(contents);
        referrers = List.copyOf(referrers);
    }

    /**
     * Something that can be shown in its turn.
     *
     * @param address 0 for a root or a register
     */
    public record Link(long address, String description) {}

    /**
     * A member, an element, a word, or a run of words of which none is an address.
     *
     * @param name empty without a type
     * @param target where it points, if it is an address
     * @param retainedBytes what the target retains, if it hangs from this alone; or else 0
     * @param value {@code null} for a null pointer; other values only where contents may be shown
     * @param remark such as why the collector does not follow it; may be empty
     */
    public record Field(
            long offset,
            long size,
            String name,
            String type,
            @Nullable Link target,
            long retainedBytes,
            String value,
            String remark) {}

    /** Up to 16 bytes, in hex and as text. */
    public record Bytes(long offset, String hex, String text) {}

    /**
     * A word that points to it.
     *
     * @param address 0 for a register
     * @param holder what the word lies in
     * @param remark why it keeps nothing; empty if the collector follows it
     */
    public record Referrer(long address, String name, Link holder, String remark) {}
}
