package dev.gclens.analyzer.subject;

import dev.gclens.analyzer.types.StackSlot;
import dev.gclens.analyzer.types.TypeMap;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.image.Register;
import dev.gclens.image.ThreadState;
import dev.gclens.model.roots.Root;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One word of the process.
 *
 * @param address 0 for a register
 * @param thread set only for a register
 */
public record Word(
        long address,
        long value,
        @Nullable ThreadState thread,
        @Nullable Register register) {
    public static Word at(long address, long value) {
        return new Word(address, value, null, null);
    }

    public static Word in(ThreadState thread, Register register) {
        return new Word(0, register.value(), thread, register);
    }

    /** A word that {@link Root#forEachWord} gave. */
    public static Word of(Root root, long address, long value) {
        return root.register() == null ? at(address, value) : new Word(0, value, root.thread(), root.register());
    }

    public Optional<TypedWord> typedBy(TypeMap types) {
        if (register == null) {
            return types.wordAt(address);
        }
        return thread == null ? Optional.empty() : types.wordIn(thread, register);
    }

    public Optional<StackSlot> slotBy(TypeMap types) {
        if (register == null) {
            return types.stackSlot(address);
        }
        return thread == null ? Optional.empty() : types.registerSlot(thread, register);
    }
}
