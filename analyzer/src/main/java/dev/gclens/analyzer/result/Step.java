package dev.gclens.analyzer.result;

/**
 * One line of a path, which leads from a root to an object.
 *
 * @param address the word that this step reads, or 0 for a thread, a module or a register
 * @param label what is read and what it gives, as in {@code .items → 0x7f3a2c000000}
 * @param detail what lies there, as in {@code anonymous mapping, 8 KiB}; may be empty
 * @param remark what is wrong with this step, as in {@code the collector does not scan this}; empty for a sound one
 */
public record Step(long address, String label, String detail, Link link, String remark) {
    /** How the collector treats a step. */
    public enum Link implements Labelled {
        SOUND,
        /** The program follows it and the collector cannot. */
        UNSEEN,
        /** The collector follows it and should not. */
        DOUBTFUL
    }

    public static Step sound(long address, String label, String detail) {
        return new Step(address, label, detail, Link.SOUND, "");
    }
}
