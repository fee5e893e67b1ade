package dev.gclens.image.trace.linux;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;

/** A symbolic link that a process is to find where the machine has none. Its buffer must have room for the target. */
public record MissingLink(String path, String target) {
    private static final int ENOENT = 2;

    /** Whether a thread is about to read it. */
    public boolean isReadBy(SystemCall call, ProcessMemory memory) {
        byte[] name = (path + "\0").getBytes(StandardCharsets.US_ASCII);
        return call.kind() == SystemCall.Kind.READ_LINK
                && Arrays.equals(memory.bytes(call.firstArgument(), name.length), name);
    }

    /** For a 64-bit thread that has stopped on its way back from that call. Says whether the machine had no such link. */
    public boolean answer(SystemCall call, Registers registers) {
        Optional<String> result = CallRegisters.of(registers.architecture())
                .map(CallRegisters::result)
                .filter(name -> registers.get(name) == -ENOENT
                        && new ProcessMemory(registers.thread())
                                .write(call.secondArgument(), target.getBytes(StandardCharsets.US_ASCII)));
        result.ifPresent(name -> registers.set(Map.of(name, (long) target.length())));
        return result.isPresent();
    }
}
