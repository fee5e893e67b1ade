package dev.gclens.image.trace.copy;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gclens.image.Allocation;
import dev.gclens.image.CallStack;
import dev.gclens.image.Range;
import dev.gclens.image.core.CoreNotes;
import dev.gclens.image.core.NoteLayout;
import dev.gclens.image.core.RegisterSets;
import dev.gclens.image.trace.linux.Descriptors;
import dev.gclens.image.trace.linux.LiveMapping;
import dev.gclens.image.trace.linux.Proc;
import dev.gclens.image.trace.linux.ProcessMemory;
import dev.gclens.image.trace.linux.Registers;
import dev.gclens.image.trace.linux.SignalInfo;
import java.util.Collection;
import java.util.List;

/** Writes a core's notes as the kernel does, and adds each mapping's resident size and the words that the kernel keeps. */
final class Notes {
    private static final String CORE = "CORE";
    private static final int ARGUMENTS_SIZE = 80;

    private final StoppedProcess process;
    private final int wordSize;
    private final NoteLayout layout;
    private final StructureBuilder notes;

    private Notes(StoppedProcess process) {
        this.process = process;
        this.wordSize = process.architecture().wordSize();
        this.layout = NoteLayout.of(wordSize);
        this.notes = new StructureBuilder(wordSize);
    }

    static byte[] of(StoppedProcess process, List<LiveMapping> regions) {
        Notes notes = new Notes(process);
        notes.addProcess();
        process.threads().forEach(notes::addThread);
        notes.addSignal();
        notes.addFiles(regions.stream().filter(LiveMapping::isFile).toList());
        notes.addResidentSizes(regions);
        notes.addKernelWords();
        return notes.notes.toBytes();
    }

    private void addProcess() {
        String name = Proc.read(Proc.path(process.id(), "comm")).strip();
        byte[] shortName = Proc.bytes(name.substring(0, Math.min(NoteLayout.COMMAND_SIZE - 1, name.length())));
        int arguments = layout.command() + NoteLayout.COMMAND_SIZE;
        StructureBuilder info = new StructureBuilder(wordSize);
        info.padTo(layout.processId()).number(process.id(), 4);
        info.padTo(layout.command()).add(shortName);
        info.padTo(arguments).add(shortName).padTo(arguments + ARGUMENTS_SIZE);
        add(CORE, CoreNotes.PROCESS_INFO, info.toBytes());
        add(CORE, CoreNotes.AUXILIARY_VECTOR, Proc.bytes(Proc.read(Proc.path(process.liveThread(), "auxv"))));
    }

    private void addThread(Registers thread) {
        SignalInfo fatal = process.fatalSignal();
        int signal = fatal == null ? 0 : fatal.number();
        StructureBuilder status = new StructureBuilder(wordSize).number(signal, 4);
        status.padTo(NoteLayout.CURRENT_SIGNAL).number(signal, 2);
        status.padTo(layout.threadId()).number(thread.thread(), 4);
        status.padTo(layout.registers()).add(thread.general()).words(1);
        add(CORE, RegisterSets.GENERAL, status.toBytes());
        thread.others().forEach((type, set) -> {
            if (set.byteSize() > 0) {
                add(type == RegisterSets.FLOATING_POINT ? CORE : "LINUX", type, set.toArray(JAVA_BYTE));
            }
        });
    }

    private void addSignal() {
        SignalInfo fatal = process.fatalSignal();
        if (fatal != null) {
            StructureBuilder info =
                    new StructureBuilder(wordSize).number(fatal.number(), 8).number(fatal.code(), 4);
            add(
                    CORE,
                    CoreNotes.SIGNAL_INFO,
                    info.align(wordSize).words(fatal.address()).padTo(128).toBytes());
        }
    }

    private void addFiles(List<LiveMapping> files) {
        StructureBuilder table = new StructureBuilder(wordSize).words(files.size(), ProcessMemory.PAGE);
        for (LiveMapping file : files) {
            table.words(file.range().start(), file.range().end(), file.offset() / ProcessMemory.PAGE);
        }
        for (LiveMapping file : files) {
            table.add(Proc.bytes(file.name() + "\0"));
        }
        add(CORE, CoreNotes.FILES, table.toBytes());
    }

    private void addResidentSizes(List<LiveMapping> regions) {
        StructureBuilder sizes = new StructureBuilder(8);
        for (LiveMapping region : regions) {
            sizes.words(region.range().start(), region.residentBytes());
        }
        add(CoreNotes.GCLENS, CoreNotes.RESIDENT_SIZES, sizes.toBytes());
    }

    private void addKernelWords() {
        StructureBuilder words = new StructureBuilder(8);
        Descriptors.epollData(process.liveThread()).forEach(words::words);
        process.signalStacks().forEach(words::words);
        add(CoreNotes.GCLENS, CoreNotes.KERNEL_WORDS, words.toBytes());
    }

    private void add(String name, int type, byte[] content) {
        notes.number(name.length() + 1, 4).number(content.length, 4).number(type, 4);
        notes.add(Proc.bytes(name + "\0")).align(4).add(content).align(4);
    }

    /** A note to follow the others. A stack that has not been unwound is left out, since it holds the program's data. */
    @SuppressWarnings("EnumOrdinal") // The format fixes it.
    static byte[] ofAllocations(StoppedProcess process, Collection<Allocation> allocations) {
        StructureBuilder words = new StructureBuilder(8);
        for (Allocation allocation : allocations) {
            if (allocation.calls() instanceof CallStack.Unwound(List<Long> code)) {
                Range range = allocation.range();
                words.words(allocation.source().ordinal(), range.start(), range.length(), code.size());
                code.forEach(words::words);
            }
        }
        Notes notes = new Notes(process);
        notes.add(CoreNotes.GCLENS, CoreNotes.ALLOCATIONS, words.toBytes());
        return notes.notes.toBytes();
    }
}
