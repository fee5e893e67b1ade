package dev.gclens.image.malloc;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.RangeSet;
import dev.gclens.image.malloc.MallocHeap.Allocator;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import java.util.List;
import java.util.Optional;

/** Finds out whose malloc a process uses, and has that one's records read. */
record MallocChoice(ProcessImage image, Symbols symbols, ThreadMemory threads, RangeSet foreign) {
    MallocHeap read() {
        // From 2.42 glibc sets up its arena whether or not it is going to be used.
        Optional<MallocArena> arena = mainArena().filter(main -> main.systemBytes() != 0);
        if (arena.isPresent()) {
            return new MallocSearch(image, threads, arena.get()).run(foreign);
        }
        LoadedModule provider = symbols.named(
                        "malloc",
                        image.modules().stream()
                                .filter(module -> !isGlibc(module)
                                        && !module.name().startsWith("ld-linux")
                                        && !module.name().startsWith("ld-2."))
                                .toList())
                .map(Symbol::module)
                .or(image::executable)
                .orElse(null);
        if (provider == null) {
            return new Slots().heap(Allocator.OTHER);
        }
        return new MuslGroups(image.memory())
                .read(provider)
                .or(() -> new JemallocExtents(image, threads).read(provider))
                .or(() -> defines(provider, "mi_malloc")
                        ? new MimallocPages(image.memory()).read(provider, foreign)
                        : Optional.empty())
                .orElseGet(() -> isUnreplaced(provider) ? withEmptyArena() : new Slots().heap(Allocator.OTHER));
    }

    /** It may still have chunks with mappings of their own. */
    private MallocHeap withEmptyArena() {
        return mainArena()
                .map(main -> new MallocSearch(image, threads, main).run(foreign))
                .orElseGet(() -> new Slots().heap(Allocator.UNUSED));
    }

    /** The executable comes last, and matters only if it is static. */
    private Optional<MallocArena> mainArena() {
        return image.modules().reversed().stream()
                .filter(module -> isGlibc(module) || module.isExecutable())
                .flatMap(module -> module.data().stream())
                .flatMap(data -> MallocArena.findMain(image.memory(), data).stream())
                .findFirst();
    }

    /** A dynamic executable has a malloc only if it replaces the C library's. */
    private boolean isUnreplaced(LoadedModule provider) {
        boolean isStatic =
                image.modules().stream().noneMatch(module -> module.name().startsWith("ld-"));
        return !image.memory().lacksWritable()
                && (defines(provider, "GC_malloc")
                        || (provider.isExecutable()
                                && !defines(provider, "tc_malloc")
                                && (isStatic || !defines(provider, "malloc"))));
    }

    private boolean defines(LoadedModule module, String function) {
        return symbols.named(function, List.of(module)).isPresent();
    }

    private static boolean isGlibc(LoadedModule module) {
        return module.name().equals("libc.so.6") || module.name().startsWith("libc-2.");
    }
}
