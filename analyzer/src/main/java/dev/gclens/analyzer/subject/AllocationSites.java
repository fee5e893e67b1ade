package dev.gclens.analyzer.subject;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.image.Allocation;
import dev.gclens.image.CallStack;
import dev.gclens.image.Mapping;
import dev.gclens.image.Range;
import dev.gclens.image.SnapshotException;
import dev.gclens.image.ThreadState;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.malloc.MallocHeap;
import dev.gclens.model.heap.CellSet;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Says which code allocated the memory at an address, where a tracer has seen that. It never guesses. */
public final class AllocationSites {
    private static final int MAX_FRAMES = 48;
    private static final int SHOWN_CALLS = 6;

    private final Subject subject;
    private final DebugInfo debug;
    private final CallNames names;
    private final Map<Allocation.Source, NavigableMap<Long, Allocation>> bySource =
            new EnumMap<>(Allocation.Source.class);
    private final IdentityHashMap<Allocation, List<Long>> unwound = new IdentityHashMap<>();

    AllocationSites(Subject subject, DebugInfo debug) {
        this.subject = subject;
        this.debug = debug;
        this.names = new CallNames(debug, subject.calls());
    }

    /** Whether the snapshot is of a traced run. */
    public boolean wereRecorded() {
        return subject.observed().isTraced()
                || !subject.image().captured().allocations().isEmpty();
    }

    /** Whether an address lies in memory of a sort that some call allocates, and not in a variable. */
    public boolean isAllocated(long address) {
        return subject.heap().cellAt(address) >= 0
                || subject.map().is(address, Area.Use.MALLOC)
                || subject.map().is(address, Area.Use.MAPPING);
    }

    /** Empty if it is unknown. */
    public List<Call> of(long address) {
        return wereRecorded()
                ? allocationAt(address).map(found -> callsOf(code(found))).orElse(List.of())
                : List.of();
    }

    /** The objects that have this text in their site: in one of its calls, or in a debug header. */
    public CellSet cellsFrom(String text) {
        CellSet cells = subject.heap().noCells();
        boolean knowsAny = wereRecorded();
        for (long address : from(Allocation.Source.COLLECTOR).keySet()) {
            if (of(address).stream().anyMatch(call -> call.toString().contains(text))) {
                cells.add(subject.heap().cellAt(address));
            }
        }
        CellSet all = subject.heap().allCells();
        for (int cell = all.next(0); cell >= 0; cell = all.next(cell + 1)) {
            Optional<SourceLocation> site = subject.names().site(cell);
            knowsAny |= site.isPresent();
            if (site.isPresent() && site.get().toString().contains(text)) {
                cells.add(cell);
            }
        }
        if (!knowsAny) {
            throw new SnapshotException(
                    "this snapshot records no allocation sites: take one with `gclens run --keep-dump`, or build the program with GC_DEBUG");
        }
        return cells;
    }

    /** Those of the site that most of the addresses have, among those whose site is known. */
    public List<Call> commonest(LongStream addresses) {
        Map<Call, List<List<Call>>> bySite = addresses
                .mapToObj(this::of)
                .filter(calls -> !calls.isEmpty())
                .collect(Collectors.groupingBy(List::getFirst, LinkedHashMap::new, Collectors.toList()));
        return bySite.values().stream()
                .max(Comparator.comparingInt(List::size))
                .map(List::getFirst)
                .orElse(List.of());
    }

    /** The calls that led to the instruction before the one at which a thread stood. */
    public List<Call> before(CallStack.Copied stack) {
        List<Long> code = new ArrayList<>(debug.unwind(stack, MAX_FRAMES));
        code.set(0, code.getFirst() - 1);
        return callsOf(code);
    }

    /** An address in each frame of a thread, innermost first. */
    public List<Long> codeOf(ThreadState thread) {
        Mapping stack = subject.memory().mappingAt(thread.stackPointer());
        return stack == null || !stack.hasBytes()
                ? List.of()
                : debug.unwind(
                        new CallStack.Copied(thread, stack.bytes().asSlice(thread.stackPointer() - stack.start())),
                        MAX_FRAMES);
    }

    /** All that are known, for a core to carry. */
    public List<Allocation> unwound() {
        return Stream.of(Allocation.Source.values())
                .flatMap(source -> from(source).values().stream())
                .map(each -> new Allocation(each.source(), each.range(), new CallStack.Unwound(code(each))))
                .toList();
    }

    private Optional<Allocation> allocationAt(long address) {
        int cell = subject.heap().cellAt(address);
        if (cell >= 0 || subject.map().is(address, Area.Use.HEAP)) {
            Range range = cell < 0 || !subject.census().isObject(cell)
                    ? Range.EMPTY
                    : subject.heap().range(cell);
            return Optional.ofNullable(from(Allocation.Source.COLLECTOR).get(range.start()))
                    .filter(found -> found.range().equals(range));
        }
        int id = subject.malloc().chunkAt(address);
        Range chunk = id < 0 ? Range.EMPTY : subject.chunk(id);
        // The C library fills memory for other reasons too.
        return Optional.ofNullable(from(Allocation.Source.MALLOC).get(chunk.start()))
                .filter(found -> found.range().length() <= chunk.length() && names.includesMalloc(code(found)))
                .or(() -> Optional.ofNullable(from(Allocation.Source.KERNEL).floorEntry(address))
                        .map(Map.Entry::getValue)
                        .filter(found -> found.range().contains(address) && isUndivided(found, address, chunk)))
                .filter(found -> !names.includesArena(code(found)));
    }

    /** Of a mapping that an allocator divides, only the chunk that it was made for has the same site. */
    private boolean isUndivided(Allocation mapping, long address, Range chunk) {
        boolean isDivided = subject.map().is(address, Area.Use.MALLOC) || names.includesMalloc(code(mapping));
        return isDivided
                ? 2 * chunk.length() > mapping.range().length()
                : subject.malloc().allocator() != MallocHeap.Allocator.OTHER;
    }

    private NavigableMap<Long, Allocation> from(Allocation.Source source) {
        if (bySource.isEmpty()) {
            Stream.of(Allocation.Source.values()).forEach(each -> bySource.put(each, new TreeMap<>()));
            Stream.of(
                            subject.image().captured().allocations(),
                            subject.observed().allocations().apply(subject.memory()))
                    .flatMap(List::stream)
                    .forEach(each -> from(each.source()).put(each.range().start(), each));
        }
        return Objects.requireNonNull(bySource.get(source));
    }

    private List<Long> code(Allocation allocation) {
        return unwound.computeIfAbsent(allocation, _ -> debug.unwind(allocation.calls(), MAX_FRAMES));
    }

    /** The program's own, and only a few. Without libdw a stack has only the frame that it stopped in, which is no site. */
    public List<Call> callsOf(List<Long> code) {
        return code.size() < 2
                ? List.of()
                : names.programs(code).stream().limit(SHOWN_CALLS).toList();
    }
}
