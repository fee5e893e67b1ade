package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

/** The manual's links lead somewhere, its commands parse, and what it quotes is current. */
class DocsTest {
    private static final Path ROOT = Tools.projectRoot();

    /** Options of other programs that the manual mentions. */
    private static final Set<String> FOREIGN_OPTIONS = Set.of("--cap-add", "--enable-native-access");

    static Stream<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
            List<Path> pages = docs.filter(page -> page.toString().endsWith(".md"))
                    .sorted()
                    .toList();
            return Stream.concat(Stream.of(ROOT.resolve("README.md")), pages.stream());
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksLeadToFilesAndHeadings(Path page) throws IOException {
        for (MatchResult link : find("\\]\\((?!https?:)([^)#\\s]*)(?:#([^)]+))?\\)", withoutCode(page))) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).as(link.group()).exists();
            if (link.group(2) != null) {
                assertThat(find("(?m)^#+ (.*)", Files.readString(target)))
                        .map(heading -> heading.group(1)
                                .toLowerCase(Locale.ROOT)
                                .replaceAll("[^\\w -]", "")
                                .replace(' ', '-'))
                        .contains(link.group(2));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void commandsParse(Path page) throws IOException {
        String text = Files.readString(page);
        for (MatchResult command : find("(?m)(?:^(?:\\$ )?|`|\\| )(?:\\./)?gclens ([a-z]+ [^`|#&>\\n]*)", text)) {
            String[] words = command.group(1)
                    .replace("'", "")
                    .replaceAll("\\bPID\\b", "1")
                    .strip()
                    .split(" +");
            Invocation.with(console -> {
                CommandLine parser = Main.commandLine(console, words[0]);
                if (parser.getSubcommands().containsKey(words[0])) {
                    assertThat(parser.parseArgs(words).hasSubcommand())
                            .as(command.group())
                            .isTrue();
                }
                return 0;
            });
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void optionsExist(Path page) throws IOException {
        Set<String> known = new HashSet<>(FOREIGN_OPTIONS);
        Invocation.with(console -> {
            for (CommandLine command :
                    Main.commandLine(console, "").getSubcommands().values()) {
                known.addAll(command.getCommandSpec().optionsMap().keySet());
            }
            return 0;
        });
        if (!page.endsWith("performance.md")) {
            assertThat(find("`(--[a-z-]+)", Files.readString(page)))
                    .map(option -> option.group(1))
                    .isSubsetOf(known);
        }
    }

    @ParameterizedTest
    @MethodSource("pages")
    void quotedFilesAreCurrent(Path page) throws IOException {
        for (MatchResult quote : find("(?s)<!-- file: (\\S+) -->\n```\\w*\n(.*?)```", Files.readString(page))) {
            assertThat(ROOT.resolve(quote.group(1))).hasContent(quote.group(2));
        }
    }

    @Test
    void theReadmeShowsTheSamplesReport() throws IOException {
        MatchResult shown = find(
                        "(?s)```console\n\\$ \\./gclens (\\w+) (\\S+)\n(.*?)```",
                        Files.readString(ROOT.resolve("README.md")))
                .getFirst();

        String report =
                Invocation.of(shown.group(1), ROOT.resolve(shown.group(2))).out();

        assertThat(report.replace(ROOT + "/", ""))
                .containsSubsequence(shown.group(3).split("…\n"));
    }

    private static String withoutCode(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static List<MatchResult> find(String pattern, String text) {
        return Pattern.compile(pattern).matcher(text).results().toList();
    }
}
