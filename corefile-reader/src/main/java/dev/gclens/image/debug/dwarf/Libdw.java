package dev.gclens.image.debug.dwarf;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The functions of libdw, libelf and libc that the child calls. A C pointer is a long, and a struct a long[]. */
final class Libdw {
    static {
        // libdw links the other two, so their symbols resolve through its handle.
        Native.register(Libdw.class, NativeLibrary.getInstance(System.getProperty(DwarfProcess.LIBRARY)));
    }

    private Libdw() {}

    static native int alarm(int seconds);

    static native int open(String path, int flags);

    static native int elf_version(int version);

    static native long elf_begin(int descriptor, int command, long parent);

    static native long elf_memory(Pointer image, long size);

    static native long dwarf_begin_elf(long elf, int command, long group);

    static native int dwarf_get_units(
            long dwarf, long unit, long[] next, long version, byte[] unitType, long[] die, long[] splitDie);

    static native long dwarf_addrdie(long dwarf, long address, long[] result);

    static native long dwarf_diecu(long[] die, long[] result, long addressSize, long offsetSize);

    static native int dwarf_cu_info(
            long unit, long version, long unitType, long die, long splitDie, long id, byte[] addressSize, long offsets);

    static native int dwarf_tag(long[] die);

    static native int dwarf_child(long[] die, long[] result);

    static native int dwarf_siblingof(long[] die, long[] result);

    static native int dwarf_haspc(long[] die, long address);

    static native long dwarf_ranges(long[] die, long offset, long[] base, long[] start, long[] end);

    static native int dwarf_hasattr(long[] die, int name);

    static native long dwarf_attr(long[] die, int name, long[] result);

    static native long dwarf_attr_integrate(long[] die, int name, long[] result);

    static native int dwarf_formudata(long[] attribute, long[] result);

    static native int dwarf_formaddr(long[] attribute, long[] result);

    static native @Nullable String dwarf_formstring(long[] attribute);

    static native long dwarf_formref_die(long[] attribute, long[] result);

    static native int dwarf_getlocation_addr(long[] attribute, long address, long[] ops, long[] count, long limit);

    static native int dwarf_getlocation_attr(long[] attribute, long operation, long[] result);

    static native long dwarf_getsrc_die(long[] unit, long address);

    static native int dwarf_lineno(long line, int[] result);

    static native @Nullable String dwarf_linesrc(long line, long time, long length);

    static native int dwarf_getsrcfiles(long[] unit, long[] files, long[] count);

    static native @Nullable String dwarf_filesrc(long files, long index, long time, long length);

    static native long dwarf_getcfi(long dwarf);

    static native long dwarf_getcfi_elf(long elf);

    static native int dwarf_cfi_addrframe(long table, long address, long[] frame);

    static native int dwarf_frame_info(long frame, long start, long end, byte[] isSignal);

    static native int dwarf_frame_cfa(long frame, long[] ops, long[] count);

    static native int dwarf_frame_register(long frame, int register, Pointer scratch, long[] ops, long[] count);
}
