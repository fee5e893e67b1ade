package dev.gclens.model.finalization;

/**
 * One registered or queued finalizer.
 *
 * @param cell the object to be finalized
 * @param entry the collector's record of it, a cell too
 * @param function the finalizer's address
 * @param clientDataSlot the word of the entry that holds the client data, which is a strong reference
 */
public record Finalizer(int cell, int entry, long function, long clientDataSlot, Ordering ordering) {}
