package dev.gclens.image.trace.copy;

import dev.gclens.image.Allocation;
import dev.gclens.image.ImageOptions;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.core.CoreReader;
import dev.gclens.image.elf.ElfFile;
import dev.gclens.image.files.PrivateFiles;
import dev.gclens.image.trace.copy.CorePlan.Extent;
import dev.gclens.image.trace.linux.Libc;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;

/**
 * A process's core, held while the process goes on. It is read by the same code as a core on disk, so the file that
 * {@link #save} writes gives the same results.
 */
public final class ProcessCopy implements AutoCloseable {
    private static final int READ_AND_WRITE = 3;
    private static final int PRIVATE_ANONYMOUS_UNRESERVED = 0x2 | 0x20 | 0x4000;

    private final CorePlan plan;
    private final Arena arena = Arena.ofShared();
    private final MemorySegment core;

    /** Copies into memory if there is room, and otherwise into a temporary file without a name. */
    public ProcessCopy(CorePlan plan) throws IOException {
        this.plan = plan;
        try {
            core = FreeMemory.canSpare(plan.bytesToRead()) ? inMemory() : onDisk();
        } catch (IOException failure) {
            arena.close();
            throw failure;
        }
    }

    /** How much was read from the process. */
    public long copiedBytes() {
        return plan.bytesToRead();
    }

    /** Valid until this copy is closed. */
    public ProcessImage image(ImageOptions options) {
        return CoreReader.read(ElfFile.parse(core).orElseThrow())
                .assemble(options, List.of(), Instant.MAX, plan.zeros(), Arena.ofShared());
    }

    /** Without the memory that is marked MADV_DONTDUMP. */
    public void save(List<Allocation> allocations, Path file) throws IOException {
        plan.writeFrom(core, allocations, file);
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
        plan.readInto(extent -> place(bytes, extent));
        return bytes;
    }

    private MemorySegment onDisk() throws IOException {
        Path file = PrivateFiles.temporaryCore();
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
