package dev.gclens.image.trace.linux;

/**
 * A signal as it reached a thread.
 *
 * @param code {@code si_code}: who or what raised it
 * @param address {@code si_addr}, which means something only for a fault
 * @param descriptor {@code si_fd}, which means something only if a descriptor sent it
 */
public record SignalInfo(int number, int code, long address, int descriptor) {}
