package dev.gclens.image.debug.dwarf;

import java.util.Set;

/** The language of a compilation unit, as far as it bears on types and their spelling. */
public enum Language {
    C,
    CPP,
    ZIG;

    private static final Set<Long> CPP_CODES = Set.of(0x04L, 0x19L, 0x1aL, 0x21L, 0x2aL, 0x2bL);

    static Language of(Die unit) {
        // Through LLVM, Zig calls itself C99.
        if (unit.text(Attribute.PRODUCER).startsWith("zig ")) {
            return ZIG;
        }
        return CPP_CODES.contains(unit.number(Attribute.LANGUAGE, 0)) ? CPP : C;
    }
}
