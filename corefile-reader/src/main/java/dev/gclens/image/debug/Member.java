package dev.gclens.image.debug;

import java.util.OptionalLong;

/**
 * A data member or a base class.
 *
 * @param name empty for a base class or an anonymous member, and {@code ?} for an optional's payload
 * @param type opaque for a bit field or a virtual base
 * @param selectedBy in a variant, the selector's value that goes with this member; empty for every other value
 */
public record Member(String name, long offset, Type type, OptionalLong selectedBy) {}
