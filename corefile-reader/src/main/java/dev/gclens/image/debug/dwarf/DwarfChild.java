package dev.gclens.image.debug.dwarf;

import com.sun.jna.Native;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JVM in which libdw runs, so that its crash cannot end this one. */
record DwarfChild(Process process, DataOutputStream requests, DataInputStream answers) {
    static final int EXIT_NO_LIBRARY = 3;
    static final int EXIT_BY_ALARM = 128 + 14;

    /** A system property: the file of the launcher's start-up cache, which the child shares. */
    private static final String START_UP_CACHE = "gclens.aot";

    /** On a thread of its own, so that a caller that traces a program never reaps this child by mistake. */
    static CompletableFuture<DwarfChild> start() {
        return CompletableFuture.supplyAsync(
                DwarfChild::spawn, task -> Thread.ofPlatform().daemon().start(task));
    }

    <T> T ask(Wire.Question<T> question) throws IOException {
        Wire.writeConstant(question.request(), requests);
        requests.writeUTF(question.file());
        requests.writeLong(question.number());
        requests.writeUTF(question.text());
        requests.flush();
        if (!answers.readBoolean()) {
            throw new ErrorReply(answers.readUTF());
        }
        return question.reader().read(answers);
    }

    /** The child could not answer, and has said why. It can be asked about other files. */
    static final class ErrorReply extends IOException {
        ErrorReply(String reason) {
            super(reason);
        }
    }

    /** Ends a child that gave no answer. Returns its exit code, or -1 if it had only lost its place in the conversation. */
    int end() {
        Process ended =
                process.onExit().completeOnTimeout(process, 2, TimeUnit.SECONDS).join();
        int status = ended.isAlive() ? -1 : ended.exitValue();
        process.destroyForcibly();
        return status;
    }

    /** The start-up cache needs the application's class path as it is. Under any other loader, that lacks our jars. */
    private static String classPath() {
        if (System.getProperty(START_UP_CACHE) != null) {
            return System.getProperty("java.class.path");
        }
        return Stream.of(DwarfServer.class, Native.class)
                .map(type -> Path.of(URI.create(type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString()))
                        .toString())
                .distinct()
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static DwarfChild spawn() {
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
                "-D" + DwarfProcess.LIBRARY + "=" + System.getProperty(DwarfProcess.LIBRARY, "libdw.so.1"),
                "-cp",
                classPath(),
                DwarfServer.class.getName(),
                System.getProperty(DwarfProcess.PATIENCE, "30"));
        String cache = System.getProperty(START_UP_CACHE);
        if (cache != null) {
            builder.command().addAll(1, List.of("-XX:AOTCache=" + cache, "-XX:-UseCompressedOops"));
        }
        builder.environment().keySet().removeAll(Set.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS"));
        try {
            Process process =
                    builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
            DataInputStream answers = new DataInputStream(process.getInputStream());
            // Its greeting tells a JVM that never started from libdw's failure on a file.
            answers.readByte();
            return new DwarfChild(process, new DataOutputStream(process.getOutputStream()), answers);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
