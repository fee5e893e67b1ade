package dev.gclens.image;

/** Hears what long work is doing. Calls are cheap and may come from any thread. */
@FunctionalInterface
public interface Progress {
    Progress NONE = (_, _, _) -> {};

    /** Reports on an activity such as "marking". A {@code total} of 0 means that the amount of work is unknown. */
    void update(String activity, long done, long total);
}
