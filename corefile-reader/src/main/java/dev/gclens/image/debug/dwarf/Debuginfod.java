package dev.gclens.image.debug.dwarf;

import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;

/** Downloads debug information through elfutils' client, from the servers that DEBUGINFOD_URLS names. */
final class Debuginfod {
    private Debuginfod() {}

    /** The path of the file in the client's cache, or an empty string. */
    static String fetch(String buildId) {
        NativeLibrary library;
        try {
            library = NativeLibrary.getInstance("libdebuginfod.so.1");
        } catch (UnsatisfiedLinkError e) {
            return "";
        }
        Pointer client = library.getFunction("debuginfod_begin").invokePointer(new Object[0]);
        long[] path = new long[1];
        // A length of 0 says that the build id is in hex.
        int status =
                library.getFunction("debuginfod_find_debuginfo").invokeInt(new Object[] {client, buildId, 0, path});
        library.getFunction("debuginfod_end").invokeVoid(new Object[] {client});
        return status < 0 ? "" : new Pointer(path[0]).getString(0);
    }
}
