package dev.gclens.image.trace.linux;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** What the kernel tells of a process's open files. */
public final class Descriptors {
    private static final Pattern EPOLL_DATA = Pattern.compile("^tfd:.* data: *(\\p{XDigit}+)", Pattern.MULTILINE);

    /** Only a stream gives one receive in parts. Before Linux 5.15 a local socket's name does not say which it is. */
    private static final Set<String> STREAMS = Set.of("TCP", "TCPv6", "MPTCP", "MPTCPv6", "UNIX-STREAM");

    private Descriptors() {}

    /** The words that it has given to {@code epoll_ctl}. */
    public static List<Long> epollData(int thread) {
        return Proc.numbersIn(Proc.path(thread, "fdinfo")).stream()
                .flatMap(descriptor -> EPOLL_DATA
                        .matcher(Proc.read(Proc.path(thread, "fdinfo/" + descriptor)))
                        .results())
                .map(match -> Long.parseUnsignedLong(match.group(1), 16))
                .toList();
    }

    static boolean isStreamSocket(int thread, int descriptor) {
        byte[] name = new byte[32];
        long length = Libc.getxattr(Proc.path(thread, "fd/" + descriptor), "system.sockprotoname", name, name.length);
        return length > 0 && STREAMS.contains(new String(name, 0, (int) length - 1, US_ASCII));
    }
}
