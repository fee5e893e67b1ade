package dev.gclens.image.symbol;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** C++, Crystal and Nim names as the source spells them. A C++ name stays mangled on a machine without libstdc++. */
final class Demangler {
    /** The demangler recurses, and its output can grow exponentially with its input. */
    private static final int LONGEST_NAME = 1024;

    private static final Map<String, String> KNOWN = new ConcurrentHashMap<>();

    /** As in {@code *Array(Job)@Indexable(T)#push<Job>:Nil}: the class, where the method is from, the method and its types. */
    private static final Pattern CRYSTAL = Pattern.compile("\\*(.+?)(?:<[A-Z(&].*>)?(?<!:):[A-Z(].*");

    /** As in {@code addJob__pureZqueues_u12}: the procedure, its module with Z for a slash, and a number. */
    private static final Pattern NIM = Pattern.compile("([a-zA-Z]\\w*?)__(?:\\w*Z)?([a-z][a-z0-9]*)_u?\\d+");

    private Demangler() {}

    static String demangle(String name) {
        if (name.length() > LONGEST_NAME) {
            return name;
        }
        if (name.startsWith("_Z")) {
            return KNOWN.computeIfAbsent(name, Library::demangle);
        }
        Matcher crystal = CRYSTAL.matcher(name);
        Matcher nim = NIM.matcher(name);
        return crystal.matches()
                ? crystal.group(1).replaceFirst("@[^#]*(?=#|::[a-z_])", "")
                : nim.matches() ? nim.replaceFirst("$2.$1") : name;
    }

    /** A class of its own, so that JNA loads only when a mangled name is shown. */
    private static final class Library {
        private static final @Nullable Function DEMANGLE = load();

        private static @Nullable Function load() {
            try {
                return NativeLibrary.getInstance("libstdc++.so.6").getFunction("__cxa_demangle");
            } catch (LinkageError absent) {
                return null;
            }
        }

        static String demangle(String name) {
            Pointer text = DEMANGLE == null ? null : DEMANGLE.invokePointer(new Object[] {name, null, null, null});
            if (text == null) {
                return name;
            }
            String demangled = text.getString(0);
            Native.free(Pointer.nativeValue(text));
            return demangled;
        }
    }
}
