package dev.gclens.image.trace.linux;

import com.sun.jna.Native;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import org.jspecify.annotations.Nullable;

/** The C library's functions, under their own names. A pointer is a {@code long}, or an array that is copied. */
public final class Libc {
    public static final int ENOENT = 2;
    public static final int ESRCH = 3;
    public static final int EINTR = 4;

    public static final long SIG_IGN = 1;

    static {
        Native.register(Libc.class, NativeLibrary.getProcess());
    }

    private Libc() {}

    /** Of this thread's last call through this class. */
    public static int errno() {
        return Native.getLastError();
    }

    public static long addressOf(String function) {
        return Pointer.nativeValue(NativeLibrary.getProcess().getFunction(function));
    }

    public static native String strerror(int errno);

    static native long ptrace(int request, int thread, long address, long data);

    static native long ptrace(int request, int thread, long address, long[] data);

    static native int waitpid(int process, int[] status, int options);

    static native long process_vm_readv(
            int process, long[] local, long localCount, long[] remote, long remoteCount, long flags);

    static native int waitid(int kind, int id, int[] info, int options);

    static native long syscall(long number, long[] first, long second, long third, long fourth, long fifth);

    static native int ioctl(int descriptor, long request, long[] argument);

    static native int fcntl(int descriptor, int command, long argument);

    static native int fcntl(int descriptor, int command, int[] argument);

    static native int close(int descriptor);

    public static native int kill(int process, int signal);

    public static native long signal(int signal, long handler);

    public static native int sigaction(int signal, long @Nullable [] action, long @Nullable [] former);

    public static native int prlimit(int process, int resource, long @Nullable [] limits, long @Nullable [] former);

    static native int siginterrupt(int signal, int interrupts);

    static native long pthread_self();

    static native int pthread_kill(long thread, int signal);

    static native int getpagesize();

    static native long getxattr(String path, String name, byte[] value, long size);

    public static native long mmap(long address, long length, int protection, int flags, int descriptor, long offset);

    public static native int munmap(long address, long length);

    public static native long memmem(long haystack, long haystackLength, byte[] needle, long needleLength);

    public static native int mkfifo(long path, int mode);

    public static native int posix_spawnp(
            int[] process, long file, long actions, long attributes, long[] arguments, long[] environment);

    public static native int posix_spawn_file_actions_init(long actions);

    public static native int posix_spawn_file_actions_destroy(long actions);

    public static native int posix_spawn_file_actions_addopen(
            long actions, int descriptor, long path, int flags, int mode);

    public static native int posix_spawn_file_actions_addclose(long actions, int descriptor);

    public static native int posix_spawnattr_init(long attributes);

    public static native int posix_spawnattr_setflags(long attributes, short flags);

    public static native int posix_spawnattr_setsigmask(long attributes, long[] signals);

    public static native int posix_spawnattr_setsigdefault(long attributes, long[] signals);
}
