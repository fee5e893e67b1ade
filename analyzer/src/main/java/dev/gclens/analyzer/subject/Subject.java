package dev.gclens.analyzer.subject;

import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.analyzer.types.Allocations;
import dev.gclens.analyzer.types.TypeMap;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.image.manifest.NamedRange;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.Census;
import dev.gclens.model.Collector;
import dev.gclens.model.Declarations;
import dev.gclens.model.LibgcCode;
import dev.gclens.model.heap.Heap;
import dev.gclens.model.roots.Root;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Everything that an analysis reads. */
public final class Subject {
    private final Collector collector;
    private final DebugInfo debug;
    private final Observed observed;
    private final Symbols symbols;
    private final ThreadMemory threads;
    private final MallocHeap malloc;
    private final MemoryMap map;
    private final TypeMap types;
    private final Names names;
    private final RangeSet scanned;
    private final CollectorCalls calls;
    private final AllocationSites sites;
    private final Optional<CrashSite> crash;

    public Subject(Collector collector, ThreadMemory threads, DebugInfo debug, Observed observed) {
        this.collector = collector;
        this.debug = debug;
        this.observed = observed;
        this.symbols = debug.symbols();
        this.threads = threads;
        this.malloc = MallocHeap.of(
                collector.image(), symbols, threads, collector.territory().sections());
        this.map = new MemoryMap(collector, threads, malloc);
        this.types = TypeMap.of(debug, new LiveMemory(), TypeMap.DEFAULT_BUDGET);
        this.names = new Names(this);
        List<Range> roots = new ArrayList<>();
        for (Root root : collector.roots()) {
            roots.add(root.range());
        }
        this.scanned = new RangeSet(roots);
        this.calls = new CollectorCalls(this);
        this.sites = new AllocationSites(this, debug);
        this.crash = CrashSite.of(this);
    }

    public Collector collector() {
        return collector;
    }

    public ProcessImage image() {
        return collector.image();
    }

    public Memory memory() {
        return collector.memory();
    }

    public int wordSize() {
        return collector.memory().wordSize();
    }

    public Heap heap() {
        return collector.heap();
    }

    public Census census() {
        return collector.census();
    }

    /** Present if a manifest or a script states the heap. */
    public Optional<Declarations> declarations() {
        return collector.family().declarations();
    }

    /** The root slot, buffer or object of a stated heap that holds an address. */
    public Optional<NamedRange> placeAt(long address) {
        return declarations().flatMap(stated -> stated.placeAt(address));
    }

    public Symbols symbols() {
        return symbols;
    }

    public boolean hasTypes() {
        return debug.isAvailable();
    }

    public Observed observed() {
        return observed;
    }

    /** As in {@code pop() at vm.c:12}, or else a symbol or module and an offset. */
    public String describeCode(long address) {
        return debug.callsAt(address).stream()
                .findFirst()
                .map(call -> call.function() + "() at "
                        + new SourceLocation(call.at().file(), call.at().line()))
                .orElseGet(() -> symbols.describe(address));
    }

    public ThreadMemory threads() {
        return threads;
    }

    public MallocHeap malloc() {
        return malloc;
    }

    public MemoryMap map() {
        return map;
    }

    public TypeMap types() {
        return types;
    }

    public CollectorCalls calls() {
        return calls;
    }

    public AllocationSites sites() {
        return sites;
    }

    public Optional<CrashSite> crash() {
        return crash;
    }

    public Names names() {
        return names;
    }

    /** Whether an address lies in a root, certain or not. */
    public boolean isScanned(long address) {
        return scanned.contains(address);
    }

    public boolean isScanned(Range inPart) {
        return scanned.overlaps(inPart);
    }

    public List<Range> unscannedParts(Range range) {
        return scanned.gapsIn(range);
    }

    /** A cell without its debug header: what the program was given. */
    public Range body(int cell) {
        Range range = heap().range(cell);
        return new Range(range.start() + collector.names().headerSize(cell), range.end());
    }

    public Range chunk(int id) {
        return Range.ofLength(malloc.start(id), malloc.size(id));
    }

    private final class LiveMemory implements Allocations {
        @Override
        public Optional<Range> at(long address) {
            int cell = heap().cellAt(address);
            if (cell >= 0) {
                return census().isObject(cell) ? Optional.of(body(cell)) : Optional.empty();
            }
            int id = malloc.chunkAt(address);
            return id < 0 ? Optional.empty() : Optional.of(chunk(id));
        }

        @Override
        public boolean isFreed(long address) {
            boolean managed = collector.territory().sections().contains(address)
                    || malloc.extent().contains(address);
            return managed && at(address).isEmpty();
        }

        @Override
        public boolean isInternal(String name) {
            return LibgcCode.isOwnName(name);
        }
    }
}
