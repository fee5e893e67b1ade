package dev.gclens.image;

import java.util.OptionalLong;

/**
 * The signal that ended the process.
 *
 * @param name such as {@code SIGSEGV}
 * @param faultAddress present if the processor raised the signal and the snapshot says for which address
 */
public record FatalSignal(String name, int threadId, OptionalLong faultAddress) {}
