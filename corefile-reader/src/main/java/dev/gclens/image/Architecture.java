package dev.gclens.image;

/** The processors whose Linux processes can be read. All are little-endian. */
public enum Architecture {
    X86_64("x86-64", 8, 128),
    AARCH64("aarch64", 8, 0),
    I386("i386", 4, 0);

    private final String label;
    private final int wordSize;
    private final int redZone;

    Architecture(String label, int wordSize, int redZone) {
        this.label = label;
        this.wordSize = wordSize;
        this.redZone = redZone;
    }

    public String label() {
        return label;
    }

    public int wordSize() {
        return wordSize;
    }

    /** The bytes below the stack pointer that a leaf function may use and a signal leaves alone. */
    public int redZone() {
        return redZone;
    }
}
