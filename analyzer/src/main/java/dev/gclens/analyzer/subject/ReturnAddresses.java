package dev.gclens.analyzer.subject;

import dev.gclens.image.Architecture;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import dev.gclens.image.RangeSet;
import java.util.ArrayList;
import java.util.List;

/** Tells a return address from a pointer to a function, by the call that must come just before it. */
public final class ReturnAddresses {
    private static final int LONGEST_CALL = 7;

    private final ProcessImage image;
    private final RangeSet code;

    public ReturnAddresses(ProcessImage image) {
        List<Range> segments = new ArrayList<>();
        for (LoadedModule module : image.modules()) {
            for (LoadedModule.Segment segment : module.segments()) {
                if (segment.executable()) {
                    segments.add(segment.range());
                }
            }
        }
        this.image = image;
        this.code = new RangeSet(segments);
    }

    public boolean isCode(long value) {
        return code.contains(value);
    }

    /** If the snapshot lacks the code, any address counts that is not aligned as functions are. */
    public boolean includes(long value) {
        if (!code.contains(value)) {
            return false;
        }
        Memory memory = image.memory();
        if (!memory.has(value - LONGEST_CALL, LONGEST_CALL)) {
            return value % 16 != 0;
        }
        if (image.architecture() == Architecture.AARCH64) {
            int instruction = (int) memory.unsigned(value - 4, 4);
            return instruction >>> 26 == 0b100101 || (instruction & 0xFFFF_FC1F) == 0xD63F_0000;
        }
        for (int length = 2; length <= LONGEST_CALL; length++) {
            long opcode = memory.unsigned(value - length, 2);
            if ((length == 5 && (opcode & 0xFF) == 0xE8) || (length != 5 && (opcode & 0x38FF) == 0x10FF)) {
                return true;
            }
        }
        return false;
    }

    /** Whether a value is an address in code other than the C library's or the loader's. */
    public boolean isProgramCode(long value) {
        return code.contains(value)
                && image.moduleAt(value).filter(Area::isSystem).isEmpty();
    }
}
