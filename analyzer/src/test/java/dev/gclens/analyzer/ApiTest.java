package dev.gclens.analyzer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.analyzer.diff.Comparison;
import dev.gclens.analyzer.gate.Baseline;
import dev.gclens.analyzer.gate.Gate;
import dev.gclens.analyzer.gate.SuppressionFile;
import dev.gclens.fixtures.Tools;
import dev.gclens.image.SnapshotException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The API is all that a user can reach from the documented entry points. {@code api.txt} records it. */
class ApiTest {
    private static final List<Class<?>> ENTRY_POINTS = List.of(
            Snapshot.class,
            Options.class,
            Simulator.class,
            Comparison.class,
            Gate.class,
            Baseline.class,
            SuppressionFile.class,
            SnapshotException.class);

    private static final Pattern OURS = Pattern.compile("dev\\.gclens\\.[\\w.$]+");

    @Test
    void equalsItsRecord() throws Exception {
        Path now = Tools.projectRoot().resolve("analyzer/target/api.txt");
        Files.write(now, api().values().stream().flatMap(List::stream).toList());

        assertThat(now)
                .as("copy it to analyzer/api.txt if the change is meant")
                .hasSameTextualContentAs(Tools.projectRoot().resolve("analyzer/api.txt"));
    }

    @Test
    void leaksNoInternalType() throws Exception {
        assertThat(api().keySet())
                .allMatch(
                        name -> name.matches(
                                "dev\\.gclens\\.(analyzer\\.((result|gate|atlas|diff)\\.)?[\\w$]+|image\\.(Range|Progress|SnapshotException))"));
    }

    private static Map<String, List<String>> api() throws ClassNotFoundException {
        Map<String, List<String>> api = new TreeMap<>();
        Deque<Class<?>> waiting = new ArrayDeque<>(ENTRY_POINTS);
        while (!waiting.isEmpty()) {
            Class<?> type = waiting.remove();
            List<String> lines = describe(type);
            if (api.putIfAbsent(type.getName(), lines) == null) {
                for (MatchResult name :
                        OURS.matcher(String.join(" ", lines)).results().toList()) {
                    waiting.add(Class.forName(name.group()));
                }
                api.put(
                        type.getName(),
                        Stream.concat(
                                        Stream.of(type.getName()),
                                        lines.stream()
                                                .skip(1)
                                                .map(line -> "  " + line.replaceAll("\\b([a-z]+\\.)+", "")))
                                .toList());
            }
        }
        return api;
    }

    private static List<String> describe(Class<?> type) {
        Stream<String> members = Stream.of(
                        Stream.of(type.getGenericInterfaces()).map(parent -> "implements " + parent.getTypeName()),
                        Stream.of(type.getConstructors()).map(Constructor::toGenericString),
                        Stream.of(type.getFields()).map(Field::toGenericString),
                        Stream.of(type.getDeclaredMethods())
                                .filter(method -> Modifier.isPublic(method.getModifiers())
                                        && !method.isSynthetic()
                                        && !method.getName().matches("equals|hashCode|toString|values|valueOf"))
                                .map(Method::toGenericString))
                .flatMap(lines -> lines)
                .map(line -> line.replace("public ", "").replace(" " + type.getName() + ".", " "));
        return Stream.concat(Stream.of(type.getName()), members.sorted()).toList();
    }
}
