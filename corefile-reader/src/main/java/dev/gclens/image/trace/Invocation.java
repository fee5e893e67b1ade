package dev.gclens.image.trace;

import dev.gclens.image.trace.linux.Proc;
import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A program to start, with all that it would have inherited if gclens did not stand between it and its caller. Ask for
 * it before the JVM has opened files of its own.
 */
public final class Invocation {
    /** The launcher sets these, since it and the JVM change both. The environment is in Base64, in numbered parts. */
    private static final String ORIGINAL_ENVIRONMENT = "GCLENS_ENVIRONMENT_";

    private static final String ORIGINAL_IGNORED_SIGNALS = "GCLENS_IGNORED_SIGNALS";

    private final String program;
    private final List<byte[]> arguments = new ArrayList<>();
    private final List<byte[]> environment;
    private final Set<Integer> descriptors = new HashSet<>();
    private final long ignoredSignals;

    /** The words are the program and its arguments. */
    public Invocation(List<String> words) {
        program = words.getFirst();
        addArguments(words);
        environment = strings(originalEnvironment());
        String ignored = System.getenv(ORIGINAL_IGNORED_SIGNALS);
        ignoredSignals =
                ignored == null ? Proc.signals("/proc/self/status", "SigIgn") : Long.parseUnsignedLong(ignored, 16);
        addDescriptors();
    }

    public String program() {
        return program;
    }

    List<byte[]> arguments() {
        return arguments;
    }

    List<byte[]> environment() {
        return environment;
    }

    /** Whether the caller handed this descriptor down, as make does for its job server. */
    boolean inherits(int descriptor) {
        return descriptors.contains(descriptor);
    }

    /** The process's first thread only starts the JVM, and so still has the caller's mask. */
    long blockedSignals() {
        return Proc.signals("/proc/self/status", "SigBlk");
    }

    boolean cameThroughLauncher() {
        return System.getenv(ORIGINAL_IGNORED_SIGNALS) != null;
    }

    long ignoredSignals() {
        return ignoredSignals;
    }

    /**
     * Java's strings have lost any bytes that are not valid text, so words that end our command line are read there.
     */
    private void addArguments(List<String> words) {
        Charset encoding = Charset.forName(System.getProperty("native.encoding"));
        List<byte[]> raw = strings(Proc.bytes(Proc.read("/proc/self/cmdline")));
        for (int i = 0; i < words.size(); i++) {
            int place = raw.size() - words.size() + i;
            boolean isThere = place >= 0 && new String(raw.get(place), encoding).equals(words.get(i));
            arguments.add(isThere ? raw.get(place) : words.get(i).getBytes(encoding));
        }
    }

    private static byte[] originalEnvironment() {
        List<String> parts = new ArrayList<>();
        while (System.getenv().containsKey(ORIGINAL_ENVIRONMENT + parts.size())) {
            parts.add(System.getenv(ORIGINAL_ENVIRONMENT + parts.size()));
        }
        return parts.isEmpty()
                ? Proc.bytes(Proc.read("/proc/self/environ"))
                : Base64.getMimeDecoder().decode(String.join("", parts));
    }

    private void addDescriptors() {
        List<Path> ours = new ArrayList<>();
        String javaFiles = System.getProperty("java.home") + File.pathSeparator + System.getProperty("java.class.path");
        for (String name : javaFiles.split(File.pathSeparator, -1)) {
            try {
                ours.add(Path.of(name).toRealPath());
            } catch (IOException absent) {
                // Then the JVM does not have it open.
            }
        }
        for (int descriptor : Proc.numbersIn("/proc/self/fd")) {
            try {
                Path file = Files.readSymbolicLink(Path.of("/proc/self/fd/" + descriptor));
                // If the caller closed a standard stream, the JVM's first file has taken its number.
                boolean isOurs = descriptor <= 2
                        ? ours.contains(file) || file.startsWith(ours.getFirst())
                        : ours.stream().anyMatch(file::startsWith)
                                || file.toString().endsWith(".jar");
                if (!isOurs) {
                    descriptors.add(descriptor);
                }
            } catch (IOException closed) {
                // It was the descriptor through which the folder was listed.
            }
        }
    }

    private static List<byte[]> strings(byte[] terminated) {
        List<byte[]> strings = new ArrayList<>();
        int start = 0;
        for (int at = 0; at < terminated.length; at++) {
            if (terminated[at] == 0) {
                strings.add(Arrays.copyOfRange(terminated, start, at));
                start = at + 1;
            }
        }
        return strings;
    }
}
