package dev.gclens.image.open;

import dev.gclens.image.SnapshotException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.commons.compress.archivers.ArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;
import org.apache.commons.compress.archivers.zip.ZipFile;

/** Extracts the regular files of a tar or zip archive. It makes no links, so nothing can lead out of the folder. */
final class Archive {
    private static final int MAX_ENTRIES = 100_000;
    private static final int DEEPEST = 64;

    private final SparseCopier copier;
    private final String name;
    private final Path folder;
    private int entries;

    Archive(SparseCopier copier, String name, Path folder) {
        this.copier = copier;
        this.name = name;
        this.folder = folder;
    }

    /** False if the input is no archive. */
    boolean extract(byte[] head, InputStream input) throws IOException {
        if (TarArchiveInputStream.matches(head, head.length)) {
            extractTar(input);
        } else if (ZipArchiveInputStream.matches(head, head.length)) {
            extractZip(input);
        } else {
            return false;
        }
        if (!Files.exists(folder)) {
            throw new SnapshotException(name + " is an archive without files: put the core in it, not a link to it");
        }
        return true;
    }

    private void extractTar(InputStream input) throws IOException {
        // In a sparse entry, the library takes a short read for the end of a stretch of data.
        TarArchiveInputStream tar = new TarArchiveInputStream(new FilterInputStream(input) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = in.readNBytes(into, offset, length);
                return count == 0 && length > 0 ? -1 : count;
            }
        });
        for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
            copier.expect(entry.getRealSize());
            add(entry, entry.isLink() || entry.isSymbolicLink(), tar);
        }
        // A compressor's checksum comes after the archive's end.
        input.transferTo(OutputStream.nullOutputStream());
    }

    /** Only the directory at a zip file's end is reliable, so the file is first copied to where it can be sought. */
    private void extractZip(InputStream input) throws IOException {
        Path copy = copier.newPath();
        copier.copy(input, copy);
        try (ZipFile zip = ZipFile.builder().setPath(copy).get()) {
            for (ZipArchiveEntry entry : Collections.list(zip.getEntries())) {
                copier.expect(entry.getSize());
                try (CheckedInputStream content = new CheckedInputStream(zip.getInputStream(entry), new CRC32())) {
                    if (add(entry, entry.isUnixSymlink(), content)
                            && content.getChecksum().getValue() != entry.getCrc()) {
                        throw new IOException("wrong checksum");
                    }
                }
            }
        } catch (IOException | IllegalArgumentException failure) {
            throw new SnapshotException(
                    name + " is a zip archive that is damaged, cut short or encrypted:"
                            + " copy it again, or unpack it yourself",
                    failure);
        }
    }

    /** Whether the entry is a regular file, and so was written. */
    private boolean add(ArchiveEntry entry, boolean isLink, InputStream content) throws IOException {
        if (++entries > MAX_ENTRIES) {
            throw new SnapshotException(name + " has over " + MAX_ENTRIES + " entries, the limit: leave some out");
        }
        if (entry.isDirectory() || isLink) {
            return false;
        }
        Path file = Path.of(folder.toString(), entry.getName()).normalize();
        if (!file.startsWith(folder) || file.equals(folder) || file.getNameCount() > DEEPEST) {
            throw new SnapshotException(name + " has an entry, " + entry.getName()
                    + ", that leads out of it or too deep: make the archive again with plain relative names");
        }
        copier.copy(content, file);
        return true;
    }
}
