package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class QueryCommandsTest {
    @Test
    void analyzeReportsAFindingButIsNoGate() {
        Invocation invocation = Invocation.of("analyze", Sample.PATH);
        assertThat(invocation.exitCode()).isZero();
        assertThat(invocation.out())
                .containsSubsequence("crash: SIGILL", "fail: 1 error", Sample.FINDING, "fix: ", "Heap: ")
                .doesNotContain("\u001b");
    }

    @Test
    void objectsTakesEachFilter() {
        List<String> all = cells("--all");
        assertThat(all).anyMatch(row -> row.contains(",free,"));
        assertThat(cells())
                .isEqualTo(all.stream()
                        .filter(row -> !row.matches(".*,(free|internal),.*"))
                        .toList());
        assertThat(cells("--state", "unreachable,free", "--size", "32", "--kind", "normal"))
                .hasSizeGreaterThan(900)
                .isEqualTo(all.stream()
                        .filter(row -> row.matches("\\w+,32,normal,(unreachable|free),.*"))
                        .toList());
        assertThat(cells("--type", "NoSuchType")).isEmpty();
    }

    @Test
    void whyExplainsAListedCell() {
        String address = cells("--state", "unreachable").getFirst().split(",", -1)[0];
        assertThat(Invocation.of("why", Sample.PATH, address, "--format", "json")
                        .out())
                .contains("\"address\": \"" + address + "\"", "\"state\": \"unreachable\"");
    }

    @Test
    void scanningTheBufferThatRootsListsWouldCureTheSample() {
        List<String> words = new ArrayList<>(List.of("check", Sample.PATH.toString()));
        Invocation.of("roots", Sample.PATH, "--format", "csv")
                .out()
                .lines()
                .filter(row -> row.contains(",false,1000,"))
                .map(row -> row.split(",", -1))
                .forEach(row -> words.add("--root=" + row[0] + "-" + row[1]));
        assertThat(words).hasSize(3);
        assertThat(Invocation.of(words.toArray()).exitCode()).isZero();
    }

    private static List<String> cells(Object... filters) {
        Object[] words = Stream.concat(Stream.of("objects", Sample.PATH, "--format", "csv"), Stream.of(filters))
                .toArray();
        return Invocation.of(words).out().lines().skip(1).toList();
    }
}
