package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class HelpTest {
    static Set<String> commands() {
        return gclens().getSubcommands().keySet();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void eachHelpHasAnExampleThatParses(String command) {
        Invocation help = Invocation.of(command, "--help");
        assertThat(help.exitCode()).isZero();
        List<String> examples = help.out()
                .lines()
                .dropWhile(line -> !line.startsWith("Example"))
                .filter(line -> line.startsWith("  gclens " + command))
                .toList();
        assertThat(examples).isNotEmpty();
        for (String example : examples) {
            assertThat(gclens().parseArgs(example.strip()
                                    .substring("gclens ".length())
                                    .split(" +"))
                            .hasSubcommand())
                    .isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        analyse core                  | did you mean analyze?
        check                         | Missing required parameter: 'SNAPSHOT' (see `gclens check --help`)
        check core --fail-on sever    | 'sever' is not one of error, warning, note
        check core --max-live lots    | 'lots' is not a size
        analyze core --format csv     | this command does not write csv
        analyze core --exe missing    | --exe missing is not a file
        why core                      | Missing required parameter: 'ADDRESS'
        check core --baseline=        | the file's name is empty
        roots core --hook-root 0x10   | --hook-root takes ranges
        check core --baseline missing | cannot read missing: no such file or folder
        """)
    void aMistakeIsOneLine(String words, String message) {
        Invocation invocation = Invocation.of((Object[]) words.split(" "));
        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.out()).isEmpty();
        assertThat(invocation.err()).contains(message).hasLineCount(1);
    }

    @ParameterizedTest
    @CsvSource({"analyze core, csv", "check core, csv", "why core 0x1, csv", "objects core, dot", "roots core, dot"})
    void theHelpListsTheFormatsThatThereAre(String words, String otherFormat) {
        String refusal = Invocation.of((Object[]) (words + " --format " + otherFormat).split(" "))
                .err();
        String formats = refusal.substring(refusal.indexOf("formats are ") + "formats are ".length())
                .strip();
        assertThat(Invocation.of((Object[]) (words + " --help").split(" ")).out())
                .contains("Formats: " + formats + ".");
    }

    @Test
    void noArgumentsIsBadUsage() {
        Invocation invocation = Invocation.of();
        assertThat(invocation.exitCode()).isEqualTo(2);
        assertThat(invocation.err()).contains(commands());
    }

    private static CommandLine gclens() {
        Channel nowhere = new Channel(OutputStream.nullOutputStream(), false, false);
        return Main.commandLine(new Console(InputStream.nullInputStream(), nowhere, nowhere), "");
    }
}
