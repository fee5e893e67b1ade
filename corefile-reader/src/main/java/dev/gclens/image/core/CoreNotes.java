package dev.gclens.image.core;

import dev.gclens.image.Allocation;
import dev.gclens.image.Architecture;
import dev.gclens.image.CallStack;
import dev.gclens.image.Captured;
import dev.gclens.image.FatalSignal;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.Signals;
import dev.gclens.image.ThreadState;
import dev.gclens.image.elf.Fields;
import dev.gclens.image.elf.Note;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** What the notes of a Linux core say. A thread's notes follow its NT_PRSTATUS, and the signalled thread is first. */
public final class CoreNotes {
    public static final int PROCESS_INFO = 3;
    public static final int AUXILIARY_VECTOR = 6;
    public static final int FILES = 0x46494c45;
    public static final int SIGNAL_INFO = 0x53494749;

    /** The name of our own notes. */
    public static final String GCLENS = "GCLENS";

    /** Pairs of 64-bit numbers: a mapping's start, and its resident bytes. */
    public static final int RESIDENT_SIZES = 1;

    /** 64-bit words that the kernel keeps for the process, and will give back. */
    public static final int KERNEL_WORDS = 2;

    /** Of 64-bit numbers, for each allocation: its source, start and length, a count, and so many addresses of code. */
    public static final int ALLOCATIONS = 3;

    private static final int SENT_BY_KERNEL = 0x80;

    private final Architecture architecture;
    private final int wordSize;
    private final NoteLayout layout;
    private final Map<Integer, Map<Integer, MemorySegment>> registerSets = new LinkedHashMap<>();
    private final Map<Integer, MemorySegment> firstOfType = new HashMap<>();
    private final Map<Long, Long> residentSizes = new HashMap<>();
    private final List<Long> kernelWords = new ArrayList<>();
    private final List<Allocation> allocations = new ArrayList<>();
    private boolean byDebugger;

    /** One entry of NT_FILE. */
    record MappedFile(Range range, long offset, String path) {}

    CoreNotes(Architecture architecture, List<Note> notes) {
        this.architecture = architecture;
        this.wordSize = architecture.wordSize();
        this.layout = NoteLayout.of(wordSize);
        Map<Integer, MemorySegment> sets = new HashMap<>();
        for (Note note : notes) {
            MemorySegment bytes = note.bytes();
            switch (note.name()) {
                case "CORE", "LINUX" -> {
                    if (note.type() != RegisterSets.GENERAL) {
                        sets.putIfAbsent(note.type(), bytes);
                        firstOfType.putIfAbsent(note.type(), bytes);
                    } else if (bytes.byteSize() > layout.registers()) {
                        sets = new HashMap<>(Map.of(RegisterSets.GENERAL, bytes.asSlice(layout.registers())));
                        registerSets.putIfAbsent(threadId(bytes), sets);
                        firstOfType.putIfAbsent(note.type(), bytes);
                    }
                }
                case GCLENS ->
                    readOwn(
                            note.type(),
                            Fields.part(bytes, 0, bytes.byteSize() & -Long.BYTES)
                                    .toArray(ValueLayout.JAVA_LONG_UNALIGNED));
                case "GDB" -> byDebugger = true;
                default -> {}
            }
        }
    }

    boolean isByDebugger() {
        return byDebugger;
    }

    Captured captured() {
        return new Captured(List.copyOf(kernelWords), List.copyOf(allocations));
    }

    List<ThreadState> threads() {
        List<ThreadState> threads = new ArrayList<>();
        registerSets.forEach((id, sets) -> threads.add(RegisterSets.thread(architecture, id, sets)));
        return threads;
    }

    int processId() {
        MemorySegment id = Fields.part(first(PROCESS_INFO), layout.processId(), 4);
        return id.byteSize() == 4 ? Fields.signed32(id, 0) : threadId(first(RegisterSets.GENERAL));
    }

    /** The kernel's name for the process, of at most 15 bytes. */
    String command() {
        return Fields.text(Fields.part(first(PROCESS_INFO), layout.command(), NoteLayout.COMMAND_SIZE), 0);
    }

    AuxiliaryVector auxiliaryVector() {
        return new AuxiliaryVector(first(AUXILIARY_VECTOR), wordSize);
    }

    OptionalLong residentBytes(long start) {
        Long size = residentSizes.get(start);
        return size == null || size < 0 ? OptionalLong.empty() : OptionalLong.of(size);
    }

    List<MappedFile> files() {
        MemorySegment note = first(FILES);
        long count = note.byteSize() < 2L * wordSize ? 0 : Memory.word(note, 0, wordSize);
        List<MappedFile> files = new ArrayList<>();
        if (count <= 0 || count > (note.byteSize() / wordSize - 2) / 3) {
            return files;
        }
        long offsetUnit = Memory.word(note, wordSize, wordSize);
        long name = (2 + 3 * count) * wordSize;
        for (long at = 2L * wordSize; files.size() < count; at += 3L * wordSize) {
            Range range = new Range(Memory.word(note, at, wordSize), Memory.word(note, at + wordSize, wordSize));
            long offset = Memory.word(note, at + 2L * wordSize, wordSize) * offsetUnit;
            files.add(new MappedFile(range, offset, Fields.text(note, name)));
            name += Fields.textBytes(note, name).byteSize() + 1;
        }
        return files;
    }

    @Nullable
    FatalSignal fatalSignal() {
        MemorySegment status = first(RegisterSets.GENERAL);
        int number = Fields.unsigned16(status, NoteLayout.CURRENT_SIGNAL);
        // Under a debugger a trap is a breakpoint, and the process lives on.
        boolean isFatal = Signals.dumpsCore(number) && !(byDebugger && number == Signals.TRAP);
        return isFatal ? new FatalSignal(Signals.name(number), threadId(status), faultAddress(number)) : null;
    }

    private OptionalLong faultAddress(int signal) {
        MemorySegment info = first(SIGNAL_INFO);
        if (!Signals.isFault(signal) || info.byteSize() < 24 || Fields.signed32(info, 0) != signal) {
            return OptionalLong.empty();
        }
        int code = Fields.signed32(info, 8);
        return code > 0 && code < SENT_BY_KERNEL
                ? OptionalLong.of(Memory.word(info, 8 + wordSize, wordSize))
                : OptionalLong.empty();
    }

    private MemorySegment first(int type) {
        return firstOfType.getOrDefault(type, MemorySegment.NULL);
    }

    private int threadId(MemorySegment status) {
        return Fields.signed32(status, layout.threadId());
    }

    private void readOwn(int type, long[] words) {
        switch (type) {
            case RESIDENT_SIZES -> {
                for (int at = 0; at + 1 < words.length; at += 2) {
                    residentSizes.put(words[at], words[at + 1]);
                }
            }
            case KERNEL_WORDS -> Arrays.stream(words).forEach(kernelWords::add);
            case ALLOCATIONS -> readAllocations(words);
            default -> {}
        }
    }

    /** Stops at an entry that is damaged. */
    private void readAllocations(long[] words) {
        Allocation.Source[] sources = Allocation.Source.values();
        for (int at = 0, code = 4; code <= words.length; code = at + 4) {
            long count = words[at + 3];
            if (words[at] < 0 || words[at] >= sources.length || count < 0 || count > words.length - code) {
                return;
            }
            List<Long> calls =
                    Arrays.stream(words, code, code + (int) count).boxed().toList();
            allocations.add(new Allocation(
                    sources[(int) words[at]],
                    Range.ofLength(words[at + 1], words[at + 2]),
                    new CallStack.Unwound(calls)));
            at = code + calls.size();
        }
    }
}
