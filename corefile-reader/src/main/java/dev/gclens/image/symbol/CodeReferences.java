package dev.gclens.image.symbol;

import dev.gclens.image.LoadedModule;
import dev.gclens.image.Memory;
import dev.gclens.image.ProcessImage;
import dev.gclens.image.Range;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.LongPredicate;

/** The addresses that a stretch of machine code mentions. No instruction is decoded, so most are noise: test each. */
public final class CodeReferences {
    /** An address, and a byte of the instruction that mentions it. */
    public record Reference(long site, long address) {}

    private CodeReferences() {}

    /** Empty if the snapshot lacks the code. Addresses reached through the global offset table are included. */
    public static Set<Long> in(ProcessImage image, Range code) {
        Memory memory = image.memory();
        Set<Long> mentioned = new LinkedHashSet<>();
        scan(image, code, (_, address) -> mentioned.add(address));
        Range offsetTable =
                image.moduleAt(code.start()).map(LoadedModule::relro).orElse(Range.EMPTY);
        for (long address : List.copyOf(mentioned)) {
            if (offsetTable.contains(address)) {
                mentioned.add(memory.wordOr(address, 0));
            }
        }
        return mentioned;
    }

    /** Those to the wanted addresses, for a long stretch of code. */
    public static List<Reference> to(ProcessImage image, Range code, LongPredicate isWanted) {
        List<Reference> found = new ArrayList<>();
        scan(image, code, (site, address) -> {
            if (isWanted.test(address)) {
                found.add(new Reference(site, address));
            }
        });
        return found;
    }

    private static void scan(ProcessImage image, Range code, Memory.WordVisitor mentioned) {
        Memory memory = image.memory();
        if (memory.has(code.start(), code.length())) {
            switch (image.architecture()) {
                case X86_64 -> x86(memory, code, false, mentioned);
                case I386 -> x86(memory, code, true, mentioned);
                case AARCH64 -> aarch64(memory, code, mentioned);
            }
        }
    }

    /** An operand is absolute, or relative to the next instruction; on i386, to a base added after a call. */
    private static void x86(Memory memory, Range code, boolean relativeToBase, Memory.WordVisitor mentioned) {
        long base = 0;
        for (long at = code.start(); at + 4 <= code.end(); at++) {
            int operand = (int) memory.unsigned(at, 4);
            for (int opcodeBytes = 1; opcodeBytes <= 2 && relativeToBase && base == 0; opcodeBytes++) {
                long add = at - opcodeBytes;
                if (add - 5 >= code.start()
                        && memory.unsigned(add - 5, 1) == 0xE8
                        && memory.unsigned(add, 1) == (opcodeBytes == 1 ? 0x05 : 0x81)) {
                    base = add + operand;
                }
            }
            mentioned.visit(at, Integer.toUnsignedLong(operand));
            int before = at > code.start() ? (int) memory.unsigned(at - 1, 1) : 0;
            // The byte before says that the operand is relative, or is that of a call or a jump.
            if (relativeToBase || (before & 0xC7) == 0x05 || before == 0xE8 || before == 0xE9) {
                mentioned.visit(at, (relativeToBase ? base : at + 4) + operand);
            }
        }
    }

    /**
     * ADRP puts a page in a register, and a later ADD, load or store supplies the offset. An ADD may also give an
     * anchor, from which all of a file's variables are reached.
     */
    private static void aarch64(Memory memory, Range code, Memory.WordVisitor mentioned) {
        long[] pages = new long[32];
        long[] bases = new long[32];
        for (long at = code.start(); at + 4 <= code.end(); at += 4) {
            int instruction = (int) memory.unsigned(at, 4);
            int source = instruction >>> 5 & 31;
            int target = instruction & 31;
            long offset = (long) instruction >>> 10 & 0xFFF;
            if ((instruction & 0x9F00_0000) == 0x9000_0000) {
                long distance = ((long) (instruction << 8) >> 13 << 2) | (instruction >>> 29 & 3);
                pages[target] = (at & -4096) + (distance << 12);
                bases[target] = pages[target];
            } else if ((instruction & 0xFFC0_0000) == 0x9100_0000) {
                // Each branch may add to the same page anew.
                bases[target] = (pages[source] != 0 ? pages[source] : bases[source]) + offset;
                pages[target] = target == source ? pages[source] : 0;
                mentioned.visit(at, bases[target]);
            } else if ((instruction & 0x3F00_0000) == 0x3900_0000) {
                mentioned.visit(at, bases[source] + (offset << (instruction >>> 30)));
            }
        }
    }
}
