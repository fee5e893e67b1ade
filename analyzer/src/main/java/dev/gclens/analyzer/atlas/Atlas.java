package dev.gclens.analyzer.atlas;

/** Where things lie in one snapshot. */
public record Atlas(AddressSpace addressSpace, BlockMap blocks) {}
