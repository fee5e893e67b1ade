package dev.gclens.analyzer.result;

/**
 * One line of a path, which leads from a root to an object.
 *
 * @param address the word that this step reads, or 0 for a thread, a module or a register
 * @param word what is read, as in {@code .items}, or where the path begins
 * @param repeats how many alike steps this one stands for; the address and the target are those of the last
 * @param target where the word points, or 0 if it is no address
 * @param detail what lies there, as in {@code anonymous mapping, 8 KiB}; may be empty
 * @param remark what is wrong with this step, as in {@code the collector does not scan this}; empty for a sound one
 */
public record Step(long address, String word, long repeats, long target, String detail, Link link, String remark) {
    /** How the collector treats a step. */
    public enum Link implements Labelled {
        SOUND,
        /** The program follows it and the collector cannot. */
        UNSEEN,
        /** The collector follows it and should not. */
        DOUBTFUL
    }

    /** A step that points nowhere. */
    public static Step sound(long address, String word, String detail) {
        return new Step(address, word, 1, 0, detail, Link.SOUND, "");
    }

    /** What is read and what it gives, as in {@code .items → 0x7f3a2c000000}. */
    public String label() {
        return word
                + (repeats > 1 ? " (" + Quantities.count(repeats) + " times)" : "")
                + (target == 0 ? "" : " → 0x" + Long.toHexString(target));
    }

    public Step blamed(Link fault, String why) {
        return new Step(address, word, repeats, target, detail, fault, why);
    }
}
