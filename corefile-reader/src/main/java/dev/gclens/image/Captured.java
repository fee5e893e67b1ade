package dev.gclens.image;

import java.util.List;

/**
 * What only a core of our own making shows.
 *
 * @param kernelWords the addresses given to {@code epoll_ctl} and {@code sigaltstack}
 * @param allocations some of those that are still in use
 */
public record Captured(List<Long> kernelWords, List<Allocation> allocations) {
    public static final Captured NOTHING = new Captured(List.of(), List.of());
}
