package dev.gclens.image.core;

import dev.gclens.image.Addresses;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Mapping;
import dev.gclens.image.Mapping.Content;
import dev.gclens.image.Memory;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.core.ModuleFiles.Match;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.elf.Fields;
import dev.gclens.image.elf.ProgramHeader;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Finds a process's modules: among its mapped files if the snapshot names them, otherwise through the auxiliary vector
 * and the loader's link map. What the snapshot left out of a module is then read from its file.
 */
final class ModuleSearch {
    private static final String DELETED = " (deleted)";
    private static final int MAX_LINKS = 65536;

    private final ProcessParts parts;
    private final AuxiliaryVector auxiliary;
    private final ModuleFiles files;
    private final Memory saved;
    private final MappingOverlay space = new MappingOverlay();
    private final List<LoadedModule> modules = new ArrayList<>();

    ModuleSearch(ProcessParts parts, ModuleFiles files) {
        this.parts = parts;
        this.auxiliary = parts.auxiliaryVector();
        this.files = files;
        this.saved = new Memory(parts.architecture().wordSize(), parts.mappings());
        boolean namesFiles = false;
        for (Mapping mapping : saved.mappings()) {
            space.put(mapping);
            namesFiles |= mapping.path() != null;
        }
        if (namesFiles) {
            searchMappedFiles();
        } else if (auxiliary.programHeaders() != 0) {
            searchLinkMap();
        }
        modules.sort(Comparator.comparingLong(ModuleSearch::placeInOrder));
    }

    private static long placeInOrder(LoadedModule module) {
        return module.isExecutable() ? -1 : module.segments().getFirst().range().start();
    }

    List<LoadedModule> modules() {
        return List.copyOf(modules);
    }

    Memory memory(RangeSet knownZeros) {
        return new Memory(saved.wordSize(), space.mappings(), knownZeros);
    }

    private void searchMappedFiles() {
        Mapping entry = saved.mappingAt(auxiliary.entry());
        String executable = entry == null ? null : entry.path();
        boolean hasExecutable = false;
        long covered = 0;
        for (Mapping mapping : saved.mappings()) {
            String path = mapping.path();
            if (path == null || mapping.fileOffset() != 0 || mapping.start() < covered) {
                continue;
            }
            // Without an auxiliary vector the lowest module is taken for the executable, as Linux arranges it.
            boolean isExecutable = !hasExecutable && (executable == null || executable.equals(path));
            String name = path.endsWith(DELETED) ? path.substring(0, path.length() - DELETED.length()) : path;
            long start = mapping.start();
            Optional<Placement> found = add(name, isExecutable, start, elf -> Placement.startingAt(elf, start));
            if (found.isPresent()) {
                covered =
                        found.get().loads().getLast().range(found.get().bias()).end();
                hasExecutable |= isExecutable;
            } else if (isExecutable && executable != null && !mapping.hasBytes()) {
                files.reportAbsent(name, true);
                hasExecutable = true;
            }
        }
    }

    private void searchLinkMap() {
        String name = auxiliary.executableName(saved);
        long start = Addresses.alignDown(auxiliary.programHeaders(), auxiliary.pageSize());
        Optional<Placement> executable = add(
                name,
                true,
                start,
                elf -> Placement.startingAt(elf, start)
                        .filter(placement -> placement.bias() + elf.entry() == auxiliary.entry()));
        if (executable.isEmpty()) {
            files.reportAbsent(name, true);
            return;
        }
        // The loader's own name is a string in the executable's file.
        Memory memory = memory(RangeSet.EMPTY);
        long word = memory.wordSize();
        long rendezvous = executable.get().debugRendezvous(memory);
        long executableLink = rendezvous == 0 ? 0 : memory.wordOr(rendezvous + word, 0);
        long link = memory.wordOr(executableLink + 3 * word, 0);
        Set<Long> seen = new HashSet<>();
        while (memory.has(link, 4 * word) && seen.add(link) && seen.size() < MAX_LINKS) {
            String path = memory.text(memory.word(link + word), 4096).orElse("");
            // The vDSO has a name but no file.
            if (path.contains("/")) {
                addLinked(path, memory.word(link), memory.word(link + 2 * word));
            }
            link = memory.word(link + 3 * word);
        }
        if (link != 0) {
            files.remark(
                    "The loader's list of libraries breaks off, so some are unknown: take a core from the kernel.");
        }
    }

    private void addLinked(String path, long bias, long dynamic) {
        Function<ElfFile, Optional<Placement>> place = elf -> Placement.withBias(elf, bias)
                .filter(placement -> placement.range(ProgramHeader.DYNAMIC).start() == dynamic);
        if (add(path, false, bias, place).isEmpty()) {
            files.reportAbsent(path, false);
        }
    }

    /** Adds the module whose first byte is at {@code start}, if its header is in the snapshot or its file is here. */
    private Optional<Placement> add(
            String path, boolean isExecutable, long start, Function<ElfFile, Optional<Placement>> place) {
        Function<ElfFile, Optional<Placement>> fit = elf ->
                place.apply(elf).filter(placement -> elf.wordSize() == saved.wordSize() && placement.fits(saved));
        Mapping first = saved.mappingAt(start);
        Optional<Placement> mapped = Optional.empty();
        if (first != null && first.hasBytes()) {
            mapped = ElfFile.parse(first.bytes().asSlice(start - first.start())).flatMap(fit);
            if (mapped.isEmpty()) {
                return mapped;
            }
        }
        Optional<ElfFile> header = mapped.map(Placement::elf);
        Optional<Match> match = files.find(
                path,
                isExecutable,
                header,
                elf -> fit.apply(elf)
                        .filter(placement -> header.isPresent()
                                ? placement.matches(header.get())
                                : placement.matchesDynamicSection(saved)));
        Optional<Placement> placement = match.isPresent() ? match.map(Match::placement) : mapped;
        if (placement.isPresent()) {
            Path file = match.map(Match::file).orElse(null);
            modules.add(placement.get().toModule(path, isExecutable, file));
            for (ProgramHeader load : placement.get().loads()) {
                fill(path, placement.get(), load, match.isPresent());
            }
            if (match.isEmpty()) {
                files.reportAbsent(path, isExecutable);
            }
        }
        return placement;
    }

    /** Gives the parts of a segment that have no bytes their protection, and the file's bytes where those are right. */
    private void fill(String path, Placement placement, ProgramHeader load, boolean hasFile) {
        long start = placement.bias() + load.address();
        long page = auxiliary.pageSize();
        Range pages = new Range(Addresses.alignDown(start, page), Addresses.alignUp(start + load.fileSize(), page));
        RangeSet unmodified = parts.unmodified();
        if (load.fileSize() != 0) {
            for (Mapping old : saved.mappingsIn(pages)) {
                // Where no files are listed, omitted constants look like memory that was never touched.
                if (old.hasBytes() || (old.content() == Content.UNTOUCHED && load.writable())) {
                    continue;
                }
                Range part = old.range().intersection(pages);
                long offset = load.offset() + part.start() - start;
                boolean equalsFile = !load.writable() || unmodified.gapsIn(part).isEmpty();
                MemorySegment bytes =
                        Fields.part(placement.elf().bytes(), offset, hasFile && equalsFile ? part.length() : 0);
                boolean writable =
                        load.writable() && !placement.range(ProgramHeader.RELRO).contains(part.end() - 1);
                space.put(new Mapping(
                        part,
                        writable,
                        load.executable(),
                        Content.MISSING,
                        MemorySegment.NULL,
                        path,
                        offset,
                        old.residentBytes()));
                Range present = Range.ofLength(part.start(), bytes.byteSize());
                space.put(new Mapping(
                        present,
                        writable,
                        load.executable(),
                        Content.FROM_FILE,
                        bytes,
                        path,
                        offset,
                        old.residentBytes()));
            }
        }
    }
}
