package dev.gclens.image.symbol;

import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.elf.ElfFile;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a library's thread-local block: the loader has written its place wherever the library refers to it. */
record ThreadLocalRelocations(ProcessImage image, LoadedModule module, ElfFile file) {

    /** A descriptor's argument is either a distance from the thread pointer or, above this, an address. */
    private static final long LARGEST_DISTANCE = 1 << 22;

    Optional<ThreadLocalBlock> block() {
        return Relocation.in(file)
                .filter(each -> each.symbol() == 0 || each.symbols().isDefined(each.symbol()))
                .flatMap(each -> Stream.ofNullable(block(
                        each.type(),
                        module.bias() + each.offset(),
                        each.addend() + (each.symbol() == 0 ? 0 : each.symbols().value((int) each.symbol())))))
                .findFirst();
    }

    /** From one relocation, which refers to the variable at {@code offset} in the block. */
    private @Nullable ThreadLocalBlock block(int type, long slot, long offset) {
        return switch (image.architecture()) {
            case I386 -> type == 35 /* TLS_DTPMOD32 */ ? listed(slot) : null;
            case X86_64 ->
                switch (type) {
                    case 16 /* DTPMOD64 */ -> listed(slot);
                    case 18 /* TPOFF64 */ -> fixed(slot, offset);
                    case 36 /* TLSDESC */ -> described(slot, offset);
                    default -> null;
                };
            case AARCH64 ->
                switch (type) {
                    case 1028 /* TLS_DTPMOD */ -> listed(slot);
                    case 1030 /* TLS_TPREL */ -> fixed(slot, offset);
                    case 1031 /* TLSDESC */ -> described(slot, offset);
                    default -> null;
                };
        };
    }

    private @Nullable ThreadLocalBlock described(long descriptor, long offset) {
        long slot = descriptor + file.wordSize();
        long argument = image.memory().wordOr(slot, 0);
        return argument < LARGEST_DISTANCE ? fixed(slot, offset) : listed(argument);
    }

    private @Nullable ThreadLocalBlock fixed(long slot, long offset) {
        Memory memory = image.memory();
        return memory.has(slot, file.wordSize()) ? new ThreadLocalBlock.Fixed(memory.word(slot) - offset) : null;
    }

    private @Nullable ThreadLocalBlock listed(long slot) {
        long index = image.memory().wordOr(slot, 0);
        int word = file.wordSize();
        boolean musl = image.modules().stream().anyMatch(loaded -> loaded.path().contains("musl"));
        long vector = image.architecture() == Architecture.AARCH64 ? 0 : word;
        return index <= 0 ? null : new ThreadLocalBlock.Listed(vector, index, musl ? word : 2 * word);
    }
}
