package dev.gclens.analyzer.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.SnapshotException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuppressionFileTest {
    static final Path STORED = Tools.projectRoot().resolve("analyzer/src/test/resources/gate");

    @TempDir
    Path folder;

    @Test
    void readsVersionOne() throws IOException {
        Path file = STORED.resolve("version-1.supp");
        assertThat(SuppressionFile.read(file))
                .containsExactly(
                        new Suppression(
                                file + ":4",
                                Rule.LEAK,
                                Cause.NATIVE,
                                "libssl*init",
                                "",
                                Severity.ERROR,
                                "OpenSSL keeps its tables until exit"),
                        new Suppression(
                                file + ":5",
                                null,
                                null,
                                "",
                                "9f2c41d07ab3e655",
                                Severity.ERROR,
                                "fixed upstream, see #12"),
                        new Suppression(
                                file + ":6", Rule.FALSE_RETENTION, null, "", "", Severity.WARNING, "hash values"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rule=invisible-pointer holder=\"a.c: list\" reason=\"known bug\"",
                "\uFEFFrule=invisible-pointer holder=a.c: list reason=known bug\r\n\r\n",
                "  Rule = Invisible_Pointer,\tHOLDER = 'a.c: list'; reason = known bug ;  ",
                "reason=“known bug” holder=‘a.c: list’ rule=invisible pointer #why not",
                "rule=invisible-pointer\u00A0holder=a.c:\u00A0list reason=known bug # cause=mmap\r",
            })
    void readsAnEntryAsPeopleTypeIt(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("s"), text);
        assertThat(SuppressionFile.read(file))
                .containsExactly(new Suppression(
                        file + ":1", Rule.INVISIBLE_POINTER, null, "a.c: list", "", Severity.ERROR, "known bug"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        rule=leek reason=x                | 'leek' is not a rule: use one of invisible-pointer,
        rule=leak reason=x caus=native    | 'caus' is not a key
        rule=leak                         | this entry needs reason=
        reason=all of them                | an entry needs one of rule, cause, holder, fingerprint
        rule: leak                        | expected key=value, as in rule=leak, but found 'rule: leak'
        rule=leak reason="open            | the value of reason has no closing quote
        rule=leak holder= reason=x        | holder has no value
        rule=leak reason=x rule=leak      | rule is given twice
        version=3                         | this gclens reads versions 1 and 2 of the format, not '3'
        version=1 rule=leak reason=x      | put the version on a line of its own
        """)
    void namesAMistakeWithItsLine(String line, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("s"), "# first\n\n" + line + "\n");
        assertThatThrownBy(() -> SuppressionFile.read(file))
                .isInstanceOf(SnapshotException.class)
                .hasMessageStartingWith(file + ":3: " + message);
    }

    @Test
    void refusesAnotherEncodingAndAnEndlessFile() throws IOException {
        Path file = Files.writeString(folder.resolve("s"), "rule=leak reason=x", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> SuppressionFile.read(file)).hasMessageContaining("save it as UTF-8");
        assertThatThrownBy(() -> SuppressionFile.read(Path.of("/dev/zero"))).isInstanceOf(SnapshotException.class);
    }
}
