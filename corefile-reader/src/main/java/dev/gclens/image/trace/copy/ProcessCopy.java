package dev.gclens.image.trace.copy;

import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.core.CoreReader;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.trace.copy.CorePlan.Extent;
import dev.gclens.image.trace.linux.Libc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A process's core, held while the process goes on. It is read by the same code as a core on disk, so the file that
 * {@link #save} writes gives the same results.
 */
public final class ProcessCopy implements AutoCloseable {
    private static final int READ_AND_WRITE = 3;
    private static final int PRIVATE_ANONYMOUS_UNRESERVED = 0x2 | 0x20 | 0x4000;
    private static final int MADV_HUGEPAGE = 14;
    private static final long HUGE_PAGE = 2 << 20;

    private final CorePlan plan;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment core;

    /** Copies into memory if there is room, and otherwise into a temporary file without a name. */
    public ProcessCopy(CorePlan plan) throws IOException {
        this.plan = plan;
        try {
            core = plan.fitsInMemory() ? inMemory() : onDisk();
        } catch (UncheckedIOException failure) {
            arena.close();
            throw failure.getCause();
        }
    }

    /** How much was read from the process. */
    public long copiedBytes() {
        return plan.bytesToRead();
    }

    /** Valid until this copy is closed. */
    public ProcessImage image(ImageOptions options) {
        return CoreReader.read(ElfFile.parse(core).orElseThrow()).assemble(options, List.of(), Arena.ofShared());
    }

    public void save(Path file) throws IOException {
        try (SparseFile output = new SparseFile(file)) {
            output.write(0, plan.front());
            for (Extent extent : plan.extents()) {
                output.write(extent.offset(), place(core, extent));
            }
            output.extendTo(plan.size());
        }
    }

    @Override
    public void close() {
        arena.close();
    }

    private MemorySegment inMemory() throws IOException {
        // An arena's own allocation would write zeros to every page, the untouched ones too.
        long size = plan.size();
        long address = Libc.mmap(0, size, READ_AND_WRITE, PRIVATE_ANONYMOUS_UNRESERVED, -1, 0);
        if (address == -1) {
            return onDisk();
        }
        MemorySegment bytes =
                MemorySegment.ofAddress(address).reinterpret(size, arena, _ -> Libc.munmap(address, size));
        bytes.copyFrom(plan.front());
        // Page faults in the copy are most of the pause. Huge pages make them few, and threads share them out.
        for (Extent extent : plan.extents()) {
            if (extent.range().length() >= HUGE_PAGE) {
                Libc.madvise(address + extent.offset(), extent.range().length(), MADV_HUGEPAGE);
            }
        }
        boolean isLarge = plan.bytesToRead() > CorePlan.LONGEST_EXTENT;
        (isLarge ? plan.extents().parallelStream() : plan.extents().stream()).forEach(extent -> read(extent, bytes));
        return bytes;
    }

    private void read(Extent extent, MemorySegment bytes) {
        try {
            plan.read(extent, place(bytes, extent));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private MemorySegment onDisk() throws IOException {
        Path file = Files.createTempFile("gclens-", ".core");
        file.toFile().deleteOnExit();
        try {
            plan.writeTo(file);
            return ElfFile.map(file, arena);
        } finally {
            Files.delete(file);
        }
    }

    private static MemorySegment place(MemorySegment core, Extent extent) {
        return core.asSlice(extent.offset(), extent.range().length());
    }
}
