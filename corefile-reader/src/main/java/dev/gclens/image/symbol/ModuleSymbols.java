package dev.gclens.image.symbol;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.ThreadState;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.ProgramHeader;
import dev.gclens.image.elf.Section;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One module's symbols, and the place of its thread-local variables. */
final class ModuleSymbols {
    private static final int FULL_TABLE = 2;
    private static final int DYNAMIC_TABLE = 11;

    private final ProcessImage image;
    private final LoadedModule module;
    private final Optional<ElfFile> file;
    private final SymbolTable table;
    private @Nullable FunctionBounds functions;
    private @Nullable Storage storage;

    private record Storage(@Nullable ThreadLocalBlock block, long size, List<Integer> symbols) {}

    ModuleSymbols(ProcessImage image, LoadedModule module) {
        this.image = image;
        this.module = module;
        this.file = module.file() == null ? Optional.empty() : ElfFile.open(module.file(), image.arena());
        this.table = file.flatMap(elf -> table(elf, FULL_TABLE).or(() -> table(elf, DYNAMIC_TABLE)))
                .orElseGet(() -> DynamicSymbols.of(image.memory(), module));
    }

    Optional<Symbol> at(long address) {
        return symbol(table.covering(address - module.bias()), module.bias());
    }

    Optional<Symbol> named(String name) {
        return symbol(table.find(name), module.bias());
    }

    List<Symbol> all(Predicate<String> name) {
        return IntStream.range(0, table.entryCount())
                .filter(index -> table.isDefined(index) && name.test(table.name(index)))
                .mapToObj(index -> symbol(index, module.bias()))
                .flatMap(Optional::stream)
                .toList();
    }

    synchronized Optional<Range> functionAt(long address) {
        Optional<Range> named = at(address).map(Symbol::range);
        if (named.isPresent() || file.isEmpty()) {
            return named;
        }
        if (functions == null) {
            functions = new FunctionBounds(file.get(), module.bias());
        }
        return functions.at(address);
    }

    Map<Long, Long> initialPointers(RangeSet variables) {
        Map<Long, Long> words = new HashMap<>();
        int word = image.memory().wordSize();
        for (ProgramHeader segment : file.map(ElfFile::programHeaders).orElse(List.of())) {
            long start = segment.range(module.bias()).start();
            MemorySegment bytes = segment.type() == ProgramHeader.LOAD && segment.writable()
                    ? file.orElseThrow().bytes(segment)
                    : MemorySegment.NULL;
            for (long offset = -start & (word - 1); offset + word <= bytes.byteSize(); offset += word) {
                long value = variables.contains(start + offset) ? Memory.word(bytes, offset, word) : 0;
                if (value != 0) {
                    words.put(start + offset, value + module.bias());
                }
            }
        }
        file.stream()
                .flatMap(Relocation::in)
                .filter(each ->
                        each.symbol() == 0 && each.addend() != 0 && variables.contains(module.bias() + each.offset()))
                .forEach(each -> words.put(module.bias() + each.offset(), module.bias() + each.addend()));
        return words;
    }

    List<Long> pointersTo(String function) {
        long resolver =
                named(function).map(symbol -> symbol.start() - module.bias()).orElse(-1L);
        return file.stream()
                .flatMap(Relocation::in)
                .filter(each -> each.asks(resolver)
                        // Until its first call, a pointer that is bound lazily leads back into the module.
                        || (each.imports(function)
                                && !module.contains(image.memory().wordOr(module.bias() + each.offset(), 0))))
                .map(each -> module.bias() + each.offset())
                .toList();
    }

    /** The same, whether they are filled in or not. */
    List<Long> importsOf(String function) {
        return file.stream()
                .flatMap(Relocation::in)
                .filter(each -> each.imports(function))
                .map(each -> module.bias() + each.offset())
                .toList();
    }

    List<Symbol> threadLocals(ThreadState thread) {
        List<Symbol> symbols = new ArrayList<>();
        threadLocalBlock(thread).ifPresent(block -> {
            for (int index : storage().symbols()) {
                symbol(index, block.start()).ifPresent(symbols::add);
            }
        });
        return symbols;
    }

    Optional<Range> threadLocalBlock(ThreadState thread) {
        Storage known = storage();
        long start = known.block() == null || thread.threadPointer() == 0
                ? 0
                : known.block().start(image.memory(), thread.threadPointer());
        return start == 0 ? Optional.empty() : Optional.of(Range.ofLength(start, known.size()));
    }

    private synchronized Storage storage() {
        if (storage == null) {
            storage = file.flatMap(elf -> elf.programHeader(ProgramHeader.TLS)
                            .flatMap(header -> ThreadLocalBlock.of(image, module, elf, header)
                                    .map(block -> new Storage(block, header.memorySize(), table.threadLocals()))))
                    .orElse(new Storage(null, 0, List.of()));
        }
        return storage;
    }

    private Optional<Symbol> symbol(int index, long base) {
        return index == SymbolTable.ABSENT
                ? Optional.empty()
                : Optional.of(new Symbol(table.name(index), base + table.value(index), table.size(index), module));
    }

    private static Optional<SymbolTable> table(ElfFile file, int type) {
        List<Section> sections = file.sections();
        for (Section section : sections) {
            if (section.type() == type && Integer.compareUnsigned(section.link(), sections.size()) < 0) {
                MemorySegment strings = sections.get(section.link()).bytes();
                return Optional.of(new SymbolTable(section.bytes(), strings, file.wordSize()));
            }
        }
        return Optional.empty();
    }
}
