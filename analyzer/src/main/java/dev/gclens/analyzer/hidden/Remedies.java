package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.types.Container;
import dev.gclens.analyzer.types.TypedWord;
import dev.gclens.model.Family;
import org.jspecify.annotations.Nullable;

/** The words for each place where a pointer can hide: where it is, what is wrong, and what to change. */
public final class Remedies {
    static final String FAKE_STACK =
            "run with ASAN_OPTIONS=detect_stack_use_after_return=0: the variable is on AddressSanitizer's fake stack, which is no root";

    private Remedies() {}

    /** Completes "The pointers lie ...". */
    public static String place(Family family, Cause cause) {
        if (family instanceof Family.Forge) {
            return cause == Cause.POINTER_FREE_OBJECT
                    ? "in another block, and Forge's collector never scans a block"
                    : "outside the plain words of the stack, which are all that Forge's collector scans";
        }
        return switch (cause) {
            case UNMANAGED -> "outside the heap, in memory that the collector does not scan";
            case MMAP -> "in a mapping that is neither the collector's heap nor a root";
            case MALLOC -> "in memory from malloc, which the collector does not scan";
            case POINTER_FREE_OBJECT -> "in an object, or a part of one, that was declared to hold no pointers";
            case UNSCANNED_WORD ->
                "in the last word of a cell, which the collector leaves out so that a pointer may point just past an object";
            case UNREGISTERED_THREAD -> "on the stack or in the registers of a thread that the collector does not scan";
            case FOREIGN_STACK -> "on the stack of a suspended coroutine, or in its saved registers";
            case THREAD_LOCAL -> "in thread-local storage, which the collector does not scan";
            case EXCLUDED_ROOT -> "in static data that is excluded from the roots, or was never registered";
            case INTERIOR_OFFSET ->
                "in scanned memory, but with an offset into the object that this configuration does not accept";
            case DISGUISED -> "in scanned memory, but with high tag bits, shifted or off a word boundary";
            default -> throw new IllegalArgumentException(cause.label());
        };
    }

    static String remark(Cause cause) {
        return switch (cause) {
            case INTERIOR_OFFSET -> "the collector rejects this offset";
            case DISGUISED -> "the collector does not recognise this as a pointer";
            default -> "the collector does not scan this";
        };
    }

    public static String fix(Family family, Cause cause, @Nullable TypedWord typed, boolean isZig) {
        return switch (family) {
            case Family.Forge _ ->
                "keep a pointer to each block in a local variable too, for as long as it is in use: a collection starts by itself when the heap is full";
            case Family.Precise _ ->
                "pin each object for as long as unmanaged memory points to it, or keep the reference in a root slot and read it from there";
            case Family.Bdwgc _, Family.Scripted _ -> fix(cause, typed, isZig);
        };
    }

    private static String fix(Cause cause, @Nullable TypedWord typed, boolean isZig) {
        Container container = typed == null ? null : typed.container();
        String allocator =
                container == null || container.allocator().isEmpty() ? "" : " in place of " + container.allocator();
        String zigAllocator = "give " + (container == null ? "the container" : container.expression())
                + " an allocator backed by GC_malloc" + allocator + ", or register its buffer with GC_add_roots";
        return switch (cause) {
            case UNMANAGED ->
                "register the buffer with GC_add_roots (in a script, `root` it), or allocate it with GC_MALLOC";
            case MMAP ->
                isZig
                        ? zigAllocator
                        : "allocate this memory with GC_MALLOC, or an allocator backed by it, or register the mapping with GC_add_roots";
            case MALLOC ->
                isZig
                        ? zigAllocator
                        : container != null && container.typeName().contains("<")
                                ? "give " + container.expression()
                                        + " gc_allocator or traceable_allocator, from <gc/gc_allocator.h>"
                                : "allocate the holder with GC_MALLOC, or with GC_MALLOC_UNCOLLECTABLE if only C code refers to it; if it is not yours to allocate, also keep the object in a variable that the collector scans";
            case POINTER_FREE_OBJECT ->
                "allocate the holder with GC_MALLOC in place of GC_MALLOC_ATOMIC or, if it is typed, set this word's bit in its descriptor";
            case UNSCANNED_WORD ->
                "use no more than the bytes that were asked for: GC_size counts a last word that is not scanned";
            case UNREGISTERED_THREAD ->
                isZig
                        ? "call GC_allow_register_threads once; then begin the thread with GC_get_stack_base and GC_register_my_thread, and end it with GC_unregister_my_thread"
                        : "define GC_THREADS before including gc.h, so that pthread_create registers the thread, or call GC_register_my_thread in it; code under GC_do_blocking must not hold the only pointer";
            case FOREIGN_STACK ->
                "register the stack and the saved context with GC_add_roots, allocate them with GC_MALLOC, or push them from a GC_set_push_other_roots hook";
            case THREAD_LOCAL ->
                "register the variable with GC_add_roots in each thread, or keep the objects in a holder from GC_MALLOC_UNCOLLECTABLE";
            case EXCLUDED_ROOT ->
                "leave this variable out of GC_exclude_static_roots or, if GC_set_no_dls is on, register it with GC_add_roots";
            case INTERIOR_OFFSET ->
                "keep a pointer to the object's start as well, or register the offset with GC_register_displacement; for a large object, do not allocate it IGNORE_OFF_PAGE, and turn interior pointers on";
            case DISGUISED ->
                "store the plain address at a word boundary, or keep a plain copy in scanned memory; a libgc built with POINTER_MASK accepts high tags";
            default -> throw new IllegalArgumentException(cause.label());
        };
    }
}
