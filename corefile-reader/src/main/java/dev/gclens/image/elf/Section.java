package dev.gclens.image.elf;

import java.lang.foreign.MemorySegment;

/**
 * One section of an ELF file.
 *
 * @param bytes as stored, perhaps compressed; empty if the file does not hold them
 * @param address where it is loaded, before the bias
 * @param link the index of a related section, such as a symbol table's strings
 */
public record Section(String name, int type, long address, int link, MemorySegment bytes) {}
