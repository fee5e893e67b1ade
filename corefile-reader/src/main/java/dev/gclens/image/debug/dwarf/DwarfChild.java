package dev.gclens.image.debug.dwarf;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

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
        return question.reader().read(answers);
    }

    /** Ends a child that gave no answer. Returns its exit code, or -1 if it had only lost its place in the conversation. */
    int end() {
        Process ended =
                process.onExit().completeOnTimeout(process, 2, TimeUnit.SECONDS).join();
        int status = ended.isAlive() ? -1 : ended.exitValue();
        process.destroyForcibly();
        return status;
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
                System.getProperty("java.class.path"),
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
            return new DwarfChild(
                    process,
                    new DataOutputStream(process.getOutputStream()),
                    new DataInputStream(process.getInputStream()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
