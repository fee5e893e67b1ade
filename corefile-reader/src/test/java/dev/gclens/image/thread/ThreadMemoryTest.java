package dev.gclens.image.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.fixtures.Program;
import dev.gclens.image.Platform;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ThreadMemoryTest {
    private static final int STACK_SIZE = 128 * 1024;
    private static final String LIBRARY = "__thread char big[5000]; void *library_local(void) { return big; }";

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void agreesWithWhatGlibcTellsTheProgram(Platform platform) {
        Object[] arguments = platform.isStatic()
                ? new Object[0]
                : new Object[] {
                    platform.build(Program.of("library.c", LIBRARY))
                            .flags("-shared", "-fPIC")
                            .build()
                };
        try (Platform.Dumped dumped = platform.dump(threads(), directory, arguments)) {
            ProcessImage image = dumped.image();
            ThreadMemory memory = ThreadMemory.of(image);

            assertStacksAndStorage(dumped, memory, 5);
            for (long[] fact : dumped.facts("stack").subList(1, 5)) {
                assertThat(memory.stack(thread(image, fact))).isEqualTo(new Range(fact[1], fact[2]));
            }
            for (long[] fact : dumped.facts("specific")) {
                List<Long> values = new ArrayList<>();
                for (Range block : memory.specifics(thread(image, fact))) {
                    image.memory().forEachWord(block, (address, value) -> values.add(value));
                }
                assertThat(values).contains(fact[1], fact[2]);
            }
            long finished = dumped.facts("finished").getFirst()[1];
            assertThat(memory.deadStacks().ranges()).singleElement().matches(stack -> stack.contains(finished));
            assertSignalFrames(dumped);
            assertSavedContext(dumped);
        }
    }

    @Test
    void infersWhatItCanForMusl() {
        try (Platform.Dumped dumped = Platform.X86_64.dump(threads().compiler("musl-gcc"), directory)) {
            ThreadMemory memory = ThreadMemory.of(dumped.image());

            assertThat(memory.isGlibc()).isFalse();
            assertStacksAndStorage(dumped, memory, 4);
            assertSignalFrames(dumped);
        }
    }

    private static void assertStacksAndStorage(Platform.Dumped dumped, ThreadMemory memory, int threads) {
        ProcessImage image = dumped.image();
        assertThat(image.threads()).hasSize(threads);
        assertThat(image.initialStackPointer())
                .isEqualTo(
                        dumped.facts("arguments").getFirst()[1] - image.memory().wordSize());
        assertThat(dumped.facts("self")).hasSize(threads).allSatisfy(fact -> {
            assertThat(memory.pthreadId(thread(image, fact))).isEqualTo(fact[1]);
            assertThat(memory.stack(thread(image, fact))).matches(stack -> stack.contains(fact[2]));
        });
        for (long[] fact : dumped.facts("local")) {
            assertThat(memory.threadLocal(thread(image, fact)))
                    .anyMatch(block -> block.contains(new Range(fact[1], fact[2])))
                    .allMatch(block -> block.length() < 16384);
        }
    }

    private static void assertSignalFrames(Platform.Dumped dumped) {
        ProcessImage image = dumped.image();
        assertThat(SignalFrames.of(image, image.threads().getFirst())).isEmpty();
        for (String kind : List.of("handler", "alternate")) {
            assertThat(dumped.facts(kind)).isNotEmpty().allSatisfy(fact -> {
                ThreadState thread = thread(image, fact);
                assertThat(SignalFrames.of(image, thread)).singleElement().satisfies(frame -> {
                    assertThat(fact[1] - frame.interrupted().stackPointer()).isBetween(0L, 1024L);
                    assertThat(image.memory()
                                    .mappingAt(frame.interrupted().programCounter())
                                    .executable())
                            .isTrue();
                    assertThat(frame.interrupted().hasVectorRegisters()).isTrue();
                    assertThat(frame.alternateStack().contains(thread.stackPointer()))
                            .isEqualTo(kind.equals("alternate"));
                    assertThat(Range.ofLength(fact[2], STACK_SIZE).contains(frame.range()))
                            .isEqualTo(kind.equals("alternate"));
                });
            });
        }
    }

    private static void assertSavedContext(Platform.Dumped dumped) {
        ProcessImage image = dumped.image();
        long[] fact = dumped.facts("suspended").getFirst();
        List<SavedContext> contexts = SavedContexts.in(
                image, image.modules().getFirst().segments().getLast().range());
        assertThat(contexts).hasSize(3);
        SavedContext suspended = contexts.get(1);

        assertThat(contexts.getFirst().stack().isEmpty()).isTrue();
        assertThat(suspended.range().start()).isEqualTo(fact[1]);
        assertThat(fact[2] - suspended.stackPointer()).isBetween(0L, 256L);
        assertThat(suspended.stack().length()).isEqualTo(STACK_SIZE);
    }

    private static Program threads() {
        return Program.of(Program.source("reader/threads.c"));
    }

    private static ThreadState thread(ProcessImage image, long[] fact) {
        return image.threads().stream()
                .filter(thread -> thread.id() == fact[0])
                .findFirst()
                .orElseThrow();
    }
}
