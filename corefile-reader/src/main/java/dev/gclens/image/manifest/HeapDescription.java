package dev.gclens.image.manifest;

import java.util.List;

/**
 * The heap of a precise collector, as its runtime states it. Objects, slots and unmanaged regions all lie in memory
 * that the snapshot has.
 *
 * @param collector untrusted text
 * @param moving whether the collector may move an object that is not pinned
 * @param rootSlots one word each, which holds a reference or 0
 * @param unmanaged memory that the program uses and the collector does not scan
 */
public record HeapDescription(
        String collector,
        boolean moving,
        List<ObjectType> types,
        ObjectTable objects,
        List<NamedRange> rootSlots,
        List<NamedRange> unmanaged) {}
