package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The parent's end of the child JVM. The child starts at the first question. Once it has failed, every answer is the
 * empty one, and {@link #failure} says why.
 */
public final class DwarfProcess implements AutoCloseable {
    /** A system property: the name or path of libdw. */
    public static final String LIBRARY = "gclens.libdw";

    /** A system property: the seconds that libdw may take over one answer. */
    public static final String PATIENCE = "gclens.libdw.seconds";

    /** A system property: the file of the launcher's start-up cache, which the child shares. */
    private static final String START_UP_CACHE = "gclens.aot";

    /** An image travels as the text of a request, at up to two bytes for each of its own. */
    public static final int LARGEST_IMAGE = 32767;

    static final int EXIT_NO_LIBRARY = 3;
    private static final int EXIT_BY_ALARM = 128 + 14;

    private @Nullable CompletableFuture<Child> child;
    private @Nullable String failure;
    private boolean closed;

    private record Child(Process process, DataOutputStream requests, DataInputStream answers) {}

    /** Starts the child without waiting for it. */
    public synchronized void start() {
        var _ = child();
    }

    /** Why there are no more answers, as a sentence with a remedy. */
    public synchronized Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    /** Lets later questions use {@code name} for an ELF image that has no file. */
    public void loadImage(String name, byte[] image) {
        String bytes = new String(image, StandardCharsets.ISO_8859_1);
        ask(Wire.Request.LOAD_IMAGE, name, 0, bytes, DataInput::readBoolean, false);
    }

    public UnwindRule unwindRule(String file, long address) {
        return ask(Wire.Request.UNWIND_RULE, file, address, "", UnwindRule::read, UnwindRule.NONE);
    }

    public ScopeEntry scope(String file, long address) {
        return ask(Wire.Request.SCOPE, file, address, "", ScopeEntry::read, ScopeEntry.NONE);
    }

    /** Reads about {@code budget} entries at most. The types that it meets can then be found by name. */
    public GlobalsEntry globals(String file, long budget) {
        return ask(Wire.Request.GLOBALS, file, budget, "", GlobalsEntry::read, GlobalsEntry.NONE);
    }

    public SourceLine declaration(String file, int variable) {
        return ask(Wire.Request.DECLARATION, file, variable, "", SourceLine::read, SourceLine.UNKNOWN);
    }

    public TypeEntry type(String file, int id) {
        return id == 0 ? TypeEntry.VOID : ask(Wire.Request.TYPE, file, id, "", TypeEntry::read, TypeEntry.VOID);
    }

    /** The id of the type with this qualified name, or 0. */
    public int typeNamed(String file, String name) {
        return ask(Wire.Request.TYPE_NAMED, file, 0, name, DataInput::readInt, 0);
    }

    /** Asks the network for a module's debug information, and gives the path of the copy or an empty string. */
    public String fetch(String module, String buildId) {
        return ask(Wire.Request.FETCH, module, 0, buildId, DataInput::readUTF, "");
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (child != null) {
            var _ = child.thenAccept(started -> started.process().destroyForcibly());
        }
    }

    private synchronized <T> T ask(
            Wire.Request request, String file, long number, String text, Wire.Reader<T> reader, T unknown) {
        if (failure != null || closed) {
            return unknown;
        }
        Child started;
        try {
            started = child().join();
        } catch (CompletionException e) {
            failure = "The process that reads debug information could not start, so names come from symbols alone: "
                    + "check that this Java installation has its bin/java.";
            return unknown;
        }
        try {
            Wire.writeConstant(request, started.requests());
            started.requests().writeUTF(file);
            started.requests().writeLong(number);
            started.requests().writeUTF(text);
            started.requests().flush();
            return reader.read(started.answers());
        } catch (IOException | IndexOutOfBoundsException e) {
            failure = explain(started.process(), file);
            return unknown;
        }
    }

    private CompletableFuture<Child> child() {
        if (child == null) {
            // On a thread of its own, so that a caller that traces a program never reaps this child by mistake.
            child = CompletableFuture.supplyAsync(
                    DwarfProcess::spawn, task -> Thread.ofPlatform().daemon().start(task));
        }
        return child;
    }

    private static Child spawn() {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                // Its life is too short to pay for much compiling, or for JNA's reflection to generate classes.
                "-XX:CompileThresholdScaling=3",
                "-Djdk.reflect.useNativeAccessorOnly=true",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                // A crash must leave no report or core behind, and nothing but answers may reach standard output.
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:+DisplayVMOutputToStderr",
                "-Xlog:disable",
                "--enable-native-access=ALL-UNNAMED",
                // Without a path of its own, JNA runs ldconfig to make one up.
                "-Djna.platform.library.path=",
                "-Djna.encoding=UTF-8",
                "-D" + LIBRARY + "=" + System.getProperty(LIBRARY, "libdw.so.1"),
                "-cp",
                System.getProperty("java.class.path"),
                DwarfServer.class.getName(),
                System.getProperty(PATIENCE, "30"));
        String cache = System.getProperty(START_UP_CACHE);
        if (cache != null) {
            builder.command().addAll(1, List.of("-XX:AOTCache=" + cache, "-XX:-UseCompressedOops"));
        }
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        try {
            Process process =
                    builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
            return new Child(
                    process,
                    new DataOutputStream(process.getOutputStream()),
                    new DataInputStream(process.getInputStream()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String explain(Process process, String file) {
        // A child that is still alive has lost its place in the conversation.
        Process ended =
                process.onExit().completeOnTimeout(process, 2, TimeUnit.SECONDS).join();
        int status = ended.isAlive() ? -1 : ended.exitValue();
        process.destroyForcibly();
        if (status == EXIT_NO_LIBRARY) {
            return "libdw could not be loaded, so names come from symbols alone: "
                    + "install elfutils' libdw (libdw1 on Debian) for variables, fields and lines.";
        }
        return "libdw " + (status == EXIT_BY_ALARM ? "hung" : "failed") + " on " + file
                + ", so some names come from symbols alone: if its debug information is damaged, build it again.";
    }
}
