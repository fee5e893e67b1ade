package dev.gclens.image.trace.linux;

import java.util.function.UnaryOperator;

/**
 * Works out which setting keeps gclens from tracing a process.
 *
 * @param tracer the process that traces the target already, or 0
 * @param yamaScope the value of kernel.yama.ptrace_scope, or 0
 * @param isChild whether gclens started the target
 * @param isFiltered whether a seccomp filter applies to gclens
 * @param isPrivileged whether gclens has CAP_SYS_PTRACE
 */
public record Refusal(
        int tracer, int yamaScope, boolean isChild, boolean isSameUser, boolean isFiltered, boolean isPrivileged) {
    private static final int CAP_SYS_PTRACE = 19;

    public static Refusal of(int process, boolean isChild) {
        UnaryOperator<String> ours = name -> Proc.field("/proc/self/status", name);
        UnaryOperator<String> theirs = name -> Proc.field(Proc.path(process, "status"), name);
        return new Refusal(
                Integer.parseInt("0" + theirs.apply("TracerPid")),
                Integer.parseInt(
                        "0" + Proc.read("/proc/sys/kernel/yama/ptrace_scope").strip()),
                isChild,
                ours.apply("Uid").equals(theirs.apply("Uid")),
                ours.apply("Seccomp").equals("2"),
                (Long.parseUnsignedLong("0" + ours.apply("CapEff"), 16) & 1L << CAP_SYS_PTRACE) != 0);
    }

    /** The cause and the remedy. */
    public String explanation() {
        if (tracer != 0) {
            return "process " + tracer + " traces it already: end that debugger or tracer first";
        }
        if (yamaScope == 3) {
            return "kernel.yama.ptrace_scope is 3, which forbids ptrace"
                    + " until the next boot: use `gclens check` on a core";
        }
        if (!isPrivileged && !isSameUser) {
            return "it belongs to another user: run gclens as that user, or as root";
        }
        if (!isPrivileged && yamaScope > (isChild ? 1 : 0)) {
            return "kernel.yama.ptrace_scope is " + yamaScope + ": run gclens as root, or lower that with sysctl";
        }
        if (isFiltered) {
            return "a seccomp filter forbids ptrace: start the container with --cap-add=SYS_PTRACE, or allow ptrace and"
                    + " process_vm_readv in its profile";
        }
        return "it is not dumpable (set-user-ID, or PR_SET_DUMPABLE), or SELinux's deny_ptrace or AppArmor forbids"
                + " ptrace: run gclens as root, or allow ptrace in that policy";
    }
}
