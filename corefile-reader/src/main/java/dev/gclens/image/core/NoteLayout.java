package dev.gclens.image.core;

/**
 * Offsets in a core's notes, for those that read them and those that write them.
 *
 * @param processId in {@code elf_prpsinfo}, as is the command
 * @param threadId in {@code elf_prstatus}, as are the registers
 */
public record NoteLayout(int processId, int command, int threadId, int registers) {
    public static final int COMMAND_SIZE = 16;

    /** The offset of {@code pr_cursig} in {@code elf_prstatus}. */
    public static final int CURRENT_SIGNAL = 12;

    public static NoteLayout of(int wordSize) {
        return wordSize == 8 ? new NoteLayout(24, 40, 32, 112) : new NoteLayout(12, 28, 24, 72);
    }
}
