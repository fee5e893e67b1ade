package dev.gclens.image.thread;

import dev.gclens.image.Architecture;

/**
 * The parts of the ABI and of glibc's {@code struct pthread} that have not moved between versions, in bytes.
 *
 * @param listOffset where the two links are that chain descriptors; the thread's id follows them
 * @param descriptorSize about the size of {@code struct pthread}
 * @param storageBelowPointer whether static TLS ends at the thread pointer, which is then also the descriptor's
 *     address; otherwise the descriptor ends there and TLS follows
 */
record ThreadLayout(int listOffset, int descriptorSize, boolean storageBelowPointer) {
    static ThreadLayout of(Architecture architecture) {
        return switch (architecture) {
            case X86_64 -> new ThreadLayout(704, 2304, true);
            case I386 -> new ThreadLayout(96, 1216, true);
            case AARCH64 -> new ThreadLayout(192, 1856, false);
        };
    }
}
