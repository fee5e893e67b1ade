package dev.gclens.analyzer.subject;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.debug.DebugInfo;
import dev.gclens.image.debug.dwarf.ScopeEntry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Turns addresses of code into calls, and tells the program's own from those of allocators and standard libraries. */
public final class CallNames {
    /** malloc and its kin, with a prefix or suffix as their wrappers have, and the same in C++, Crystal and Nim. */
    private static final Pattern MALLOC = Pattern.compile(
            "(_*(libc_|int_|crystal_)|\\w{0,2}_?)(m|c|re)alloc(_atomic)?\\w{0,2}|.*operator new.*|(GC|Pointer\\(.*\\))(::|#)(m|re)alloc.*");

    /** An allocator of the program's own lies below these. */
    private static final Pattern ALLOCATOR_INTERFACE = Pattern.compile(".*(mem[./]Allocator\\.|allocator_traits<).*");

    private static final Pattern STANDARD_FILE = Pattern.compile(
            ".*(/std/.*\\.zig|/include/c\\+\\+/.*|/crystal[^/]*/(lib|src)/.*\\.cr|/include/gc(/|_|\\.h).*)");

    private static final Pattern STANDARD_FUNCTION = Pattern.compile(
            "(\\S+ )?(std|__gnu_cxx)::.*|(heap|mem|posix|os|start|array_list|hash_map|array_hash_map|multi_array_list)\\.\\D.*|_start|_*m(re)?map(64)?|memset");

    private static final Pattern STANDARD_MODULE =
            Pattern.compile("lib(stdc\\+\\+|c\\+\\+|gccpp|gctba|asan|..malloc).*");

    private static final int LONG_NAME = 80;

    private final DebugInfo debug;
    private final CollectorCalls collector;
    private final Map<Long, List<Named>> known = new HashMap<>();

    private record Named(Call call, boolean isLibrarys, boolean isPrograms, boolean isInterface) {}

    public CallNames(DebugInfo debug, CollectorCalls collector) {
        this.debug = debug;
        this.collector = collector;
    }

    /** The program's own calls or, if a library allocated for itself, all. */
    public List<Call> programs(List<Long> code) {
        List<Named> all = named(code).toList();
        List<Call> own = new ArrayList<>();
        boolean hasMetInterface = false;
        for (Named frame : all) {
            if (frame.isInterface && !hasMetInterface) {
                own.clear();
                hasMetInterface = true;
            } else if (frame.isPrograms) {
                own.add(frame.call);
            }
        }
        boolean hasOwnModule = all.stream()
                .anyMatch(frame -> !frame.isLibrarys && !frame.call.function().equals("_start"));
        return own.isEmpty()
                ? all.stream()
                        .filter(frame -> !frame.isLibrarys || !hasOwnModule)
                        .map(Named::call)
                        .toList()
                : own;
    }

    boolean includesMalloc(List<Long> code) {
        return named(code)
                .anyMatch(frame -> MALLOC.matcher(frame.call.function()).matches());
    }

    /** An arena hands out pieces of what it has got, to any caller. */
    boolean includesArena(List<Long> code) {
        return named(code)
                .map(Named::call)
                .anyMatch(call -> describe(call).toLowerCase(Locale.ROOT).contains("arena_allocator"));
    }

    private Stream<Named> named(List<Long> code) {
        return code.stream().flatMap(address -> known.computeIfAbsent(address, this::name).stream());
    }

    private List<Named> name(long code) {
        LoadedModule module = debug.image().moduleAt(code).orElse(null);
        if (module == null) {
            return List.of();
        }
        long offset = code - module.bias();
        List<Call> calls = new ArrayList<>();
        for (ScopeEntry.Call call : debug.callsAt(code)) {
            calls.add(new Call(
                    shortened(call.function()),
                    SourceLocation.of(call.at().file(), call.at().line()),
                    module.name(),
                    offset));
        }
        boolean isDescribed = !calls.isEmpty();
        if (!isDescribed) {
            calls.add(new Call(
                    debug.symbols()
                            .at(code)
                            .map(symbol -> shortened(withoutParameters(symbol.displayName())))
                            .orElse(""),
                    null,
                    module.name(),
                    offset));
        }
        boolean isLibrarys = Area.isSystem(module)
                || STANDARD_MODULE.matcher(module.name()).matches()
                || collector.isCollectorsFunction(code);
        // Zig gives no line for the inlined calls of its own library.
        return calls.stream()
                .map(call -> new Named(
                        call,
                        isLibrarys || MALLOC.matcher(call.function()).matches(),
                        !isLibrarys && !isStandard(call) && (!isDescribed || call.location() != null),
                        ALLOCATOR_INTERFACE.matcher(describe(call)).matches()))
                .toList();
    }

    private static boolean isStandard(Call call) {
        SourceLocation location = call.location();
        return MALLOC.matcher(call.function()).matches()
                || STANDARD_FUNCTION.matcher(call.function()).matches()
                || (location != null && STANDARD_FILE.matcher(location.file()).matches());
    }

    /** A C++ name ends with the types of its parameters, which can fill a page. */
    private static String withoutParameters(String name) {
        int depth = 0;
        for (int at = name.matches(".*\\)( const)?( \\[clone.*)?") ? name.lastIndexOf(')') : -1; at > 0; at--) {
            depth += name.charAt(at) == ')' ? 1 : name.charAt(at) == '(' ? -1 : 0;
            if (depth == 0) {
                return name.substring(0, at);
            }
        }
        return name;
    }

    /** So can the arguments of its templates. */
    private static String shortened(String name) {
        String shorter = name.replaceAll("<[^<>]*>", "\0");
        return name.length() <= LONG_NAME || shorter.equals(name) ? name.replace("\0", "<…>") : shortened(shorter);
    }

    private static String describe(Call call) {
        return call.function() + " "
                + (call.location() == null ? "" : call.location().file());
    }
}
