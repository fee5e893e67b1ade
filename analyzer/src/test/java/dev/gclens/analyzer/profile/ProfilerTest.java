package dev.gclens.analyzer.profile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.gclens.analyzer.Options;
import dev.gclens.analyzer.result.AllocationProfile;
import dev.gclens.analyzer.result.Call;
import dev.gclens.fixtures.Command;
import dev.gclens.fixtures.Libgc;
import dev.gclens.fixtures.Program;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.trace.Invocation;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With most of the time given to sampling, the tolerances are many times the figures' spread. */
class ProfilerTest {
    private static final Path SOURCE = Program.source("profile/shares.c");
    private static final int ROUNDS = 200_000;

    static Stream<Arguments> builds() {
        return Stream.of(
                Arguments.of(Libgc.SYSTEM, true),
                Arguments.of(Libgc.SYSTEM, false),
                Arguments.of(Libgc.SYSTEM_STATIC, true),
                Arguments.of(Libgc.V8_0, true));
    }

    @ParameterizedTest
    @MethodSource("builds")
    void liveBytesAreThoseThatTheProgramCounts(Libgc libgc, boolean usesEvents) {
        Path built = Program.of(SOURCE).with(libgc).build();
        Map<String, Long> counted = new HashMap<>();
        Command.of(built, ROUNDS)
                .output()
                .lines()
                .map(line -> line.split(" ", -1))
                .forEach(words -> counted.put(words[0], Long.parseLong(words[2])));

        AllocationProfile profile = profile(usesEvents, built, ROUNDS, 2000);

        assertThat(site(profile, "keeps_one").live().bytes()).isCloseTo(counted.get("keeps_one"), withinPercentage(40));
        assertThat(site(profile, "keeps_three").live().bytes())
                .isCloseTo(counted.get("keeps_three"), withinPercentage(15));
        assertThat(site(profile, "keeps_none").live().bytes()).isLessThan(counted.get("keeps_one") / 20);
        assertThat(site(profile, "large_buffer").live().objects()).isEqualTo(8);
        assertThat(site(profile, "keeps_three").keepers().getFirst().name()).isEqualTo("kept");
        assertThat(site(profile, "keeps_three").isGrowing()).isTrue();
        assertThat(site(profile, "keeps_none").isGrowing()).isFalse();
        assertThat(profile.timeline()).anyMatch(point -> point.pause().isPresent());
    }

    @Test
    void aStrippedStaticProgramHasItsSitesToo() {
        AllocationProfile profile = profile(
                true, Program.of(SOURCE).with(Libgc.SYSTEM_STATIC).flags("-s").build(), ROUNDS, 2000);

        assertThat(profile.sites().getFirst().live().bytes()).isCloseTo(ROUNDS * 3 / 4 * 32L, withinPercentage(15));
    }

    @Test
    void aProgramWithoutACollectorIsRefused() {
        assertThatThrownBy(() -> profile(true, "true"))
                .isInstanceOf(SnapshotException.class)
                .hasMessageContaining("used bdwgc");
    }

    private static AllocationProfile profile(boolean usesEvents, Object... words) {
        List<String> command = Stream.concat(
                        Stream.of("sh", "-c", "exec \"$@\" >/dev/null", "sh"),
                        Stream.of(words).map(Object::toString))
                .toList();
        return new Profiler(Options.DEFAULTS, 0.9, false, usesEvents)
                .run(new Invocation(command))
                .profile();
    }

    private static AllocationProfile.Entry site(AllocationProfile profile, String function) {
        return profile.sites().stream()
                .filter(site ->
                        site.calls().stream().map(Call::function).toList().equals(List.of(function, "main")))
                .findFirst()
                .orElseThrow();
    }
}
