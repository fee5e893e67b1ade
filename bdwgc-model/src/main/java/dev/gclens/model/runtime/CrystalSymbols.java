package dev.gclens.model.runtime;

import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.symbol.Symbol;
import dev.gclens.image.symbol.Symbols;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** What the symbols of a Crystal program tell: the classes behind the numbers of its types, and where a fiber waits. */
final class CrystalSymbols {
    /** As in {@code *Mailer::new:Mailer} or {@code *Array(Job)@Array(T)::new<Int32>:Array(Job)}. */
    private static final Pattern CONSTRUCTOR = Pattern.compile("\\*([^@#]+)(?:@[^#]+)?::(?:new|allocate)(?:<.*>)?:\\1");

    /** The functions through which any fiber waits. */
    private static final Pattern WAITING = Pattern.compile(
            "~.*|_.*|(Fiber|Crystal|Channel|IO|File|\\w*Socket|TCPServer|Mutex|WaitGroup|Thread|sleep)\\b.*");

    private static final int LONGEST_CONSTRUCTOR = 4096;
    private static final int MOST_BYTES = 1 << 16;
    private static final int MOST_TYPES = 1 << 20;
    private static final int WAITING_FRAMES_BYTES = 8 << 10;

    private final ProcessImage image;
    private final Symbols symbols;
    private volatile @Nullable Map<Integer, Instance> known;

    private record Instance(String name, long bytes) {}

    CrystalSymbols(ProcessImage image, Symbols symbols) {
        this.image = image;
        this.symbols = symbols;
    }

    /** Empty unless a constructor that has not been inlined makes objects with this number and about this size. */
    String classOf(int typeId, long cellSize) {
        Map<Integer, Instance> all = known == null ? readClasses() : known;
        known = all;
        Instance instance = all.get(typeId);
        return instance != null
                        && instance.bytes <= cellSize
                        && cellSize - instance.bytes <= Math.max(16, instance.bytes / 4)
                ? instance.name
                : "";
    }

    /** The innermost function on a suspended fiber's stack that is no part of the waiting itself. */
    Optional<String> waitingPlace(Range frames) {
        return LongStream.iterate(
                        frames.start(),
                        slot -> slot < Math.min(frames.end(), frames.start() + WAITING_FRAMES_BYTES),
                        slot -> slot + Long.BYTES)
                .map(slot -> image.memory().wordOr(slot, 0))
                .filter(image::isCode)
                .mapToObj(code -> symbols.at(code)
                        .filter(symbol ->
                                symbol.start() != code && symbol.module().isExecutable())
                        .map(Symbol::displayName))
                .flatMap(Optional::stream)
                .filter(name -> !WAITING.matcher(name).matches())
                .findFirst();
    }

    private Map<Integer, Instance> readClasses() {
        Map<Integer, Set<Instance>> found = new HashMap<>();
        if (image.architecture() == Architecture.X86_64) {
            for (LoadedModule module : image.executable().stream().toList()) {
                for (Symbol symbol :
                        symbols.all(module, name -> name.contains("::new") || name.contains("::allocate"))) {
                    Matcher constructor = CONSTRUCTOR.matcher(symbol.name());
                    if (constructor.matches()
                            && symbol.size() <= LONGEST_CONSTRUCTOR
                            && image.memory().has(symbol.start(), symbol.size())) {
                        read(
                                ByteBuffer.wrap(image.memory().bytes(symbol.start(), (int) symbol.size()))
                                        .order(ByteOrder.LITTLE_ENDIAN),
                                constructor.group(1),
                                found);
                    }
                }
            }
        }
        Map<Integer, Instance> unique = new HashMap<>();
        found.forEach((id, instances) ->
                instances.stream().filter(_ -> instances.size() == 1).forEach(instance -> unique.put(id, instance)));
        return unique;
    }

    /** It first loads the size, and stores the number through a register ({@code movl}). */
    private static void read(ByteBuffer code, String name, Map<Integer, Set<Instance>> found) {
        long bytes = 0;
        Set<Integer> ids = new HashSet<>();
        for (int at = 1; at + 6 <= code.limit(); at++) {
            int register = code.get(at + 1);
            boolean isWide = (code.get(at - 1) & 0xF8) == 0x48;
            int size = sizeLoadedAt(code, at);
            if (bytes == 0 && size > 0 && size < MOST_BYTES) {
                bytes = size;
            } else if (code.get(at) == (byte) 0xC7
                    && !isWide
                    && register >>> 3 == 0
                    && register != 4
                    && register != 5
                    && code.getInt(at + 2) > 0
                    && code.getInt(at + 2) < MOST_TYPES) {
                ids.add(code.getInt(at + 2));
            }
        }
        if (ids.size() == 1 && bytes > 0) {
            found.computeIfAbsent(ids.iterator().next(), _ -> new HashSet<>()).add(new Instance(name, bytes));
        }
    }

    /** By {@code mov edi} or {@code eax} or, where it is not optimised, by {@code add rdi} to zero. */
    private static int sizeLoadedAt(ByteBuffer code, int at) {
        if (code.get(at) == (byte) 0xBF || code.get(at) == (byte) 0xB8) {
            return code.getInt(at + 1);
        }
        return switch (code.getInt(at - 1) & 0xFF_FFFF) {
            case 0xC7_8348 -> code.get(at + 2);
            case 0xC7_8148 -> code.getInt(at + 2);
            default -> 0;
        };
    }
}
