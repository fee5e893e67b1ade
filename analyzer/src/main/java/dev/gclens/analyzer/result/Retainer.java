package dev.gclens.analyzer.result;

import java.util.List;

/**
 * A node of the dominator tree: a root, an object, or a group of objects that are alike.
 *
 * @param address 0 for a group
 * @param own the objects that the node itself stands for
 * @param retained what would be freed without it, itself included
 * @param children the largest ones, largest first
 */
public record Retainer(String name, long address, Tally own, Tally retained, List<Retainer> children) {}
