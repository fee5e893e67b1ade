package dev.gclens.model.bdwgc;

import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import dev.gclens.image.symbol.CodeReferences;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Finds GC_gc_no, the count of collections. */
final class CollectionCounter {
    /** The offset of a header's sweep stamp on a 64-bit machine. */
    private static final byte STAMP_OFFSET = 26;

    /** How many bytes before storing a stamp the code loads the count, at most. */
    private static final int REACH = 48;

    private static final int MAX_CODE = 256 << 20;

    private CollectionCounter() {}

    static OptionalLong find(Tables tables, Variables variables) {
        OptionalLong named = variables.address("GC_gc_no");
        if (named.isPresent() || tables.image().architecture() != Architecture.X86_64) {
            return named;
        }
        Map<Long, Integer> votes = new HashMap<>();
        for (LoadedModule.Segment segment :
                tables.module().map(LoadedModule::segments).orElse(List.of())) {
            Range code = segment.range();
            if (segment.executable()
                    && code.length() <= MAX_CODE
                    && tables.memory().has(code.start(), code.length())) {
                voteBeforeStamps(tables, code, votes);
            }
        }
        return votes.entrySet().stream()
                .filter(vote -> vote.getValue() > 1)
                .max(Map.Entry.<Long, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(vote -> OptionalLong.of(vote.getKey()))
                .orElse(OptionalLong.empty());
    }

    /** The highest sweep stamp, which is the count's low 16 bits or a little less. */
    static int latestStamp(Headers headers) {
        int latest = headers.count() == 0 ? 0 : headers.stamp(0);
        for (int block = 1; block < headers.count(); block++) {
            latest = (short) (headers.stamp(block) - latest) > 0 ? headers.stamp(block) : latest;
        }
        return latest;
    }

    /** The count is what the code stores, as 16 bits, into a header's stamp. */
    private static void voteBeforeStamps(Tables tables, Range code, Map<Long, Integer> votes) {
        byte[] bytes = tables.memory().bytes(code.start(), (int) code.length());
        RangeSet data = new RangeSet(tables.variables());
        int latest = latestStamp(tables.headers());
        for (int at = REACH; at + 5 < bytes.length; at++) {
            if (bytes[at] == 0x66 && storesStamp(bytes, (bytes[at + 1] & 0xF0) == 0x40 ? at + 2 : at + 1)) {
                for (long address :
                        CodeReferences.in(tables.image(), Range.ofLength(code.start() + at - REACH, REACH))) {
                    long count = address % 8 == 0 && data.contains(address) ? tables.field(address, 0) : -1;
                    if (count >>> 40 == 0 && (short) (count - latest) >= 0) {
                        votes.merge(address, 1, Integer::sum);
                    }
                }
            }
        }
    }

    /** A MOV to a register plus a one-byte offset; with r12 as the base, an index byte comes between. */
    private static boolean storesStamp(byte[] bytes, int opcode) {
        int mode = bytes[opcode + 1];
        return bytes[opcode] == (byte) 0x89
                && (mode & 0xC0) == 0x40
                && bytes[opcode + ((mode & 7) == 4 ? 3 : 2)] == STAMP_OFFSET;
    }
}
