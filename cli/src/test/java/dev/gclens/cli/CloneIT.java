package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Outcome;
import dev.gclens.fixtures.RunningProgram;
import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a newcomer does with a fresh clone of the last commit: runs the launcher, and uses the library. */
class CloneIT {
    private static final String BUILDING = "gclens: building";

    @TempDir
    static Path folder;

    private static Path clone;

    @BeforeAll
    static void cloneTheCheckout() {
        Assumptions.assumeTrue(Files.exists(Tools.projectRoot().resolve(".git")), "the sources are not a Git checkout");
        clone = folder.resolve("a clone");
        Command.of(Tools.program("git"), "clone", "--quiet", "--depth=1", "file://" + Tools.projectRoot(), clone)
                .output();
    }

    /** JUnit would warn about each link. */
    @AfterAll
    static void removeLinks() {
        Command.of("find", folder, "-type", "l", "-delete").output();
    }

    @Test
    void theLauncherBuildsOnceAndAgainAfterAChange() throws IOException {
        Path link = Files.createSymbolicLink(folder.resolve("gclens"), clone.resolve("gclens"));
        try (RunningProgram first = Command.of(link, "analyze", Sample.PATH).start();
                RunningProgram second =
                        Command.of("./gclens", "analyze", Sample.PATH).in(clone).start()) {
            List<Outcome> outcomes = List.of(first.finish(), second.finish());
            assertThat(outcomes)
                    .allSatisfy(outcome -> assertThat(outcome.output()).contains(Sample.FINDING));
            assertThat(outcomes)
                    .filteredOn(outcome -> outcome.errors().contains(BUILDING))
                    .hasSize(1);
        }
        Outcome cached = Command.of(link, "--version")
                .environment("GCLENS_JAVA_OPTIONS", "-XX:AOTMode=on")
                .run();
        assertThat(cached).isEqualTo(new Outcome(0, "gclens " + System.getProperty("gclens.version") + "\n", ""));
        assertThat(Command.of("git", "status", "--porcelain").in(clone).output())
                .isEmpty();

        Path broken = Files.writeString(clone.resolve("cli/src/main/java/Broken.java"), "not Java");
        Outcome failed = Command.of(link, "--version").run();
        Files.delete(broken);
        assertThat(failed.exitCode()).isEqualTo(70);
        assertThat(failed.errors()).contains(BUILDING, "Broken.java");

        Files.writeString(clone.resolve("scripts/find-jdk"), "#!/bin/sh\nexit 1\n");
        Outcome withoutJdk = Command.of(link, "--version").run();
        assertThat(withoutJdk.exitCode()).isEqualTo(2);
        assertThat(withoutJdk.errors()).contains("needs JDK 25", "JAVA_HOME").hasLineCount(1);
    }

    @Test
    void theDocumentedExampleRunsAgainstTheInstalledLibrary() throws IOException {
        Path example = clone.resolve("examples/library");
        assertThat(Files.readString(clone.resolve("docs/library.md")))
                .contains(Files.readString(example.resolve("src/main/java/Example.java")));
        Path repository = privateRepository();
        maven(clone, repository, "-Plauncher -Dquick -Dmaven.test.skip -pl analyzer -am install");
        assertThat(maven(example, repository, "compile exec:exec -Dsnapshot=../../samples/page-allocator.tar.zst"))
                .contains("error: ", "list: ArrayList(*Node)");
    }

    /** Shares the user's downloads through links, but not our group: installed jars would shadow later builds. */
    private static Path privateRepository() throws IOException {
        Path repository = Files.createDirectory(folder.resolve("repository"));
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("gclens.repository")))) {
            for (Path group : groups.filter(group -> !group.endsWith("dev")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        return repository;
    }

    private static String maven(Path project, Path repository, String arguments) {
        List<Object> words = new ArrayList<>(
                List.of(Tools.program("mvn"), "--batch-mode", "--quiet", "-Dmaven.repo.local=" + repository));
        words.addAll(List.of(arguments.split(" ")));
        return Command.of(words)
                .in(project)
                .environment("JAVA_HOME", System.getProperty("java.home"))
                .environment("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")
                .output();
    }
}
