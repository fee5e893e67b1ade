package dev.gclens.image.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gclens.image.Architecture;
import dev.gclens.image.Mapping;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import java.lang.foreign.MemorySegment;
import java.util.List;
import org.junit.jupiter.api.Test;

class DescriptorTest {
    private static final long START = 0x7f00_0000_0000L;

    @Test
    void aThreadsFunctionAndArgumentAreNotItsStack() {
        ThreadLayout layout = ThreadLayout.of(Architecture.X86_64);
        long[] words = new long[(1 << 20) / 8];
        int descriptor = 0x80000 / 8;
        int firstBlock = descriptor + layout.listOffset() / 8 + 10;
        words[descriptor] = START + 8L * descriptor;
        words[firstBlock + 64] = START + 8L * firstBlock;
        // A null result, a function above the stacks, an argument on another thread's stack, and then the real fields.
        long[] fields = {0, START + 0xF0000, START + 0x1230, 0, START + 0x40000, 0x41000, 0x1000};
        System.arraycopy(fields, 0, words, firstBlock + 64 + 32, fields.length);
        Memory memory = new Memory(8, List.of(Mapping.anonymous(START, MemorySegment.ofArray(words))));

        assertThat(Descriptor.at(memory, layout, words[descriptor])
                        .orElseThrow()
                        .stack())
                .isEqualTo(new Range(START + 0x41000, START + 0x81000));
    }
}
