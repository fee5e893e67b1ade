package dev.gclens.image.debug;

import dev.gclens.image.debug.dwarf.Language;
import java.util.ArrayList;
import java.util.List;

/** Turns the compiler's names for types back into what a programmer writes. */
final class TypeNames {
    /** A generic of Zig's standard library, its usual name, and how many of its arguments that name takes. */
    private record Alias(String defined, String written, int arguments) {}

    private static final List<Alias> ALIASES = List.of(
            new Alias("array_list.Aligned(", "ArrayList", 1),
            new Alias("array_list.AlignedManaged(", "ArrayListManaged", 1),
            new Alias("array_list.ArrayListAligned(", "ArrayList", 1),
            new Alias("array_list.ArrayListAlignedUnmanaged(", "ArrayListUnmanaged", 1),
            new Alias("hash_map.HashMap(", "HashMap", 2),
            new Alias("hash_map.HashMapUnmanaged(", "HashMapUnmanaged", 2));

    private TypeNames() {}

    static String shorten(String name, Language language) {
        return switch (language) {
            case C -> name;
            case CPP -> withoutDefaultAllocators(name);
            case ZIG -> withoutNamespaces(withAliases(name));
        };
    }

    /** The arguments in the first parentheses of a name. */
    static List<String> arguments(String name) {
        List<String> arguments = new ArrayList<>();
        int start = name.indexOf('(') + 1;
        int end = start == 0 ? 0 : closing(name, start);
        for (int at = start; at < end; at++) {
            char next = name.charAt(at);
            if (next == '(' || next == '{') {
                at = closing(name, at + 1);
            } else if (next == ',') {
                arguments.add(name.substring(start, at));
                start = at + 1;
            }
        }
        if (start < end) {
            arguments.add(name.substring(start, end));
        }
        return arguments;
    }

    /** The index of the bracket that closes the one before {@code start}, or else the name's length. */
    private static int closing(String name, int start) {
        int depth = 1;
        for (int at = start; at < name.length(); at++) {
            char next = name.charAt(at);
            depth += "({<".indexOf(next) >= 0 ? 1 : ")}>".indexOf(next) >= 0 ? -1 : 0;
            if (depth == 0) {
                return at;
            }
        }
        return name.length();
    }

    private static String after(String name, int index) {
        return name.substring(Math.min(name.length(), index + 1));
    }

    private static String withoutDefaultAllocators(String name) {
        String marker = ", std::allocator<";
        String rest = name;
        for (int at; (at = rest.indexOf(marker)) >= 0; ) {
            rest = rest.substring(0, at)
                    + after(rest, closing(rest, at + marker.length())).stripLeading();
        }
        return rest;
    }

    private static String withAliases(String name) {
        String rest = name;
        for (Alias alias : ALIASES) {
            for (int at; (at = rest.lastIndexOf(alias.defined())) >= 0; ) {
                List<String> arguments = arguments(rest.substring(at));
                rest = rest.substring(0, at) + alias.written() + "("
                        + String.join(", ", arguments.subList(0, Math.min(alias.arguments(), arguments.size()))) + ")"
                        + after(rest, closing(rest, at + alias.defined().length()));
            }
        }
        return rest;
    }

    private static String withoutNamespaces(String name) {
        StringBuilder shortened = new StringBuilder();
        int wordStart = 0;
        for (int at = 0; at < name.length(); at++) {
            char next = name.charAt(at);
            if (next == '.' && wordStart < shortened.length()) {
                shortened.setLength(wordStart);
            } else {
                shortened.append(next);
                // A file's name, which is a namespace, may have a hyphen.
                wordStart = Character.isJavaIdentifierPart(next) || next == '-' ? wordStart : shortened.length();
            }
        }
        return shortened.toString();
    }
}
