package dev.gclens.image;

/** The processors whose Linux processes can be read. All are little-endian. */
public enum Architecture {
    X86_64("x86-64", 62, 8, 128),
    AARCH64("aarch64", 183, 8, 0),
    I386("i386", 3, 4, 0);

    private final String label;
    private final int elfMachine;
    private final int wordSize;
    private final int redZone;

    Architecture(String label, int elfMachine, int wordSize, int redZone) {
        this.label = label;
        this.elfMachine = elfMachine;
        this.wordSize = wordSize;
        this.redZone = redZone;
    }

    public String label() {
        return label;
    }

    /** Its number in an ELF header. */
    public int elfMachine() {
        return elfMachine;
    }

    public int wordSize() {
        return wordSize;
    }

    /** The bytes below the stack pointer that a leaf function may use and a signal leaves alone. */
    public int redZone() {
        return redZone;
    }
}
