package dev.gclens.model.bdwgc;

import dev.gclens.image.Mapping;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.image.symbol.Symbols;
import dev.gclens.image.thread.SignalFrame;
import dev.gclens.image.thread.SignalFrames;
import dev.gclens.image.thread.ThreadMemory;
import dev.gclens.model.BlindSpot;
import dev.gclens.model.LibgcCode;
import dev.gclens.model.roots.Root;
import dev.gclens.model.roots.RootKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The stacks and registers that a collection would scan, were it to stop the threads where the snapshot has them. */
final class StackRoots {
    /** A collection puts a signal frame or its own frames below the stack pointer, and old data shows through gaps. */
    private static final int FRAME_GAP = 4096;

    private static final int MAX_ACTIVE_SECTIONS = 10_000;

    private final Tables tables;
    private final ProcessImage image;
    private final Symbols symbols;
    private final ThreadMemory threads;
    private final boolean eager;
    private final long mainStackEnd;
    private final List<Root> roots = new ArrayList<>();
    private final Set<Integer> markers = new HashSet<>();
    private final List<ThreadState> unscanned = new ArrayList<>();
    private final List<BlindSpot> blindSpots = new ArrayList<>();

    /** Threads are all taken as registered if {@code records} is null. */
    StackRoots(
            Tables tables,
            Variables variables,
            ThreadMemory threads,
            @Nullable List<ThreadRecord> records,
            boolean eager) {
        this.tables = tables;
        this.image = tables.image();
        this.symbols = variables.symbols();
        this.threads = threads;
        this.eager = eager;
        this.mainStackEnd = variables.word("GC_stackbottom").orElse(0);
        Map<Long, ThreadRecord> byId = new HashMap<>();
        if (records != null) {
            for (ThreadRecord record : records) {
                // An id is used again once its thread has ended, while the old record awaits a join.
                byId.merge(record.id(), record, (first, second) -> first.finished() ? second : first);
            }
        }
        OwnThreads own = new OwnThreads(tables, symbols, threads);
        for (ThreadState thread : image.threads()) {
            ThreadRecord record = byId.get(threads.pthreadId(thread));
            boolean unidentified = threads.pthreadId(thread) == 0 || byId.isEmpty();
            if (record == null && own.includes(thread)) {
                markers.add(thread.id());
            } else if (records == null
                    || (unidentified && thread.equals(image.threads().getFirst()))) {
                addRunning(thread, thread.id() == image.processId() ? mainStackEnd : 0, 0);
            } else if (record == null) {
                unscanned.add(thread);
            } else if (!record.finished()) {
                addRegistered(thread, record);
            }
        }
    }

    List<Root> roots() {
        return roots;
    }

    /** The program's threads that are not registered, or that run below a GC_do_blocking. */
    List<ThreadState> unscanned() {
        return unscanned;
    }

    List<BlindSpot> blindSpots() {
        return blindSpots;
    }

    private void addRegistered(ThreadState thread, ThreadRecord record) {
        long end = record.stackEnd() != 0 ? record.stackEnd() : mainStackEnd;
        if (record.blockedAt() == 0) {
            addRunning(thread, end, record.activeSections());
        } else {
            addFrames(thread, new Range(record.blockedAt(), end != 0 ? end : ownEnd(thread)), record.activeSections());
            unscanned.add(thread);
        }
    }

    private void addRunning(ThreadState thread, long knownEnd, long sections) {
        long end = knownEnd != 0 ? knownEnd : ownEnd(thread);
        ThreadState context = thread;
        if (!reaches(thread, end)) {
            for (SignalFrame frame : SignalFrames.of(image, thread)) {
                if (!frame.alternateStack().isEmpty() && !reaches(context, end)) {
                    // A crash handler does not collect; what matters is the code that it interrupted.
                    Range handler = new Range(
                            context.stackPointer(), frame.alternateStack().end());
                    add(Root.ofStack(RootKind.DEAD_STACK, thread, handler).uncertain());
                    context = frame.interrupted();
                }
            }
        }
        if (!reaches(context, end)) {
            addElsewhere(thread, context);
            return;
        }
        long low = addRegisters(thread, context);
        Range stack = stackOf(context, end);
        addFrames(thread, new Range(Math.max(low, stack.start()), end), sections);
        Range below = new Range(context.stackPointer() - FRAME_GAP, low).intersection(stack);
        add(Root.ofStack(RootKind.DEAD_STACK, thread, below).uncertain());
    }

    /** Returns the lowest address in use. In a system call, the caller has given up all that a call may overwrite. */
    private long addRegisters(ThreadState thread, ThreadState context) {
        // There the vector registers still have what the program last copied, which may be a whole small array.
        boolean inCollector = new LibgcCode(tables.library(), symbols).contains(context.programCounter());
        for (Register register : context.registers()) {
            if (register.role() != Register.Role.CONTROL && register.value() != 0) {
                boolean dead = (context.inSystemCall() && register.role() != Register.Role.PRESERVED)
                        || (inCollector && register.role() == Register.Role.VECTOR);
                Root root = Root.ofRegister(dead ? RootKind.SCRATCH_REGISTER : RootKind.REGISTER, thread, register);
                roots.add((dead ? root.uncertain() : root).eager(eager));
            }
        }
        return context.stackPointer()
                - (context.inSystemCall() ? 0 : image.architecture().redZone());
    }

    /**
     * The collector cannot work from here, so the program will first return to its own stack, or move the stack's end.
     */
    private void addElsewhere(ThreadState thread, ThreadState context) {
        long low = addRegisters(thread, context);
        Mapping current = image.memory().mappingAt(context.stackPointer());
        RangeSet heap = new RangeSet(tables.sections().sections());
        if (current != null && !heap.contains(low)) {
            Range frames = new Range(low, Math.min(current.end(), low + (8 << 20)));
            add(Root.ofStack(RootKind.STACK, thread, heap.gapsIn(frames).getFirst()));
        }
        add(Root.ofStack(RootKind.STACK, thread, threads.stack(thread)));
        blindSpots.add(BlindSpot.onForeignStack(thread));
    }

    /** Frames between a GC_do_blocking and a GC_call_with_gc_active are left out. */
    private void addFrames(ThreadState thread, Range frames, long newestSection) {
        long low = frames.start();
        long section = newestSection;
        if (section != 0 && tables.field(section, 0) == low) {
            section = tables.field(section, 1);
        }
        for (int count = 0; section >= low && section < frames.end() && count < MAX_ACTIVE_SECTIONS; count++) {
            add(Root.ofStack(RootKind.STACK, thread, new Range(low, section)));
            low = Math.max(section, tables.field(section, 0));
            section = tables.field(section, 1);
        }
        add(Root.ofStack(RootKind.STACK, thread, new Range(low, frames.end())));
    }

    private void add(Root root) {
        if (!root.range().isEmpty()) {
            roots.add(root.eager(eager));
        }
    }

    /** Above the initial stack pointer lie only the arguments and the environment. */
    private long ownEnd(ThreadState thread) {
        Range stack = threads.stack(thread);
        return stack.contains(image.initialStackPointer()) ? image.initialStackPointer() : stack.end();
    }

    /** Whether the stack pointer is on the stack that ends at {@code end}, or has just overflowed it. */
    private boolean reaches(ThreadState context, long end) {
        return stackOf(context, end).contains(context.stackPointer())
                || (image.fatalSignal() != null && stackOf(context, end).contains(context.stackPointer() + (64 << 10)));
    }

    private Range stackOf(ThreadState thread, long end) {
        Range own = threads.stack(thread);
        Mapping mapping = image.memory().mappingAt(end - 1);
        return new Range(own.contains(end - 1) ? own.start() : mapping == null ? end : mapping.start(), end);
    }

    Set<Integer> markers() {
        return markers;
    }
}
