package dev.gclens.image.symbol;

import com.sun.jna.Function;
import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** C++ names as the source spells them. A name stays mangled on a machine without libstdc++. */
final class Demangler {
    /** The demangler recurses, and its output can grow exponentially with its input. */
    private static final int LONGEST_NAME = 1024;

    private static final Map<String, String> KNOWN = new ConcurrentHashMap<>();

    private Demangler() {}

    static String demangle(String name) {
        if (!name.startsWith("_Z") || name.length() > LONGEST_NAME) {
            return name;
        }
        return KNOWN.computeIfAbsent(name, Library::demangle);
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
