const std = @import("std");

extern fn GC_init() void;
extern fn GC_malloc(size: usize) ?*anyopaque;

const Node = struct { value: usize };

/// Memory that the collector scans.
const collected: std.mem.Allocator = .{ .ptr = undefined, .vtable = &.{
    .alloc = allocate,
    .resize = std.mem.Allocator.noResize,
    .remap = std.mem.Allocator.noRemap,
    .free = std.mem.Allocator.noFree,
} };

fn allocate(_: *anyopaque, length: usize, alignment: std.mem.Alignment, _: usize) ?[*]u8 {
    std.debug.assert(alignment.toByteUnits() <= 16);
    return @ptrCast(GC_malloc(length));
}

test "a list keeps its nodes" {
    GC_init();
    // With std.heap.page_allocator here, the test still passes, and gclens fails it.
    const allocator = collected;
    var list: std.ArrayList(*Node) = .empty;
    defer list.deinit(allocator);
    for (0..4000) |value| {
        const node = try collected.create(Node);
        node.* = .{ .value = value };
        try list.append(allocator, node);
    }
    try std.testing.expectEqual(3999, list.getLast().value);
}
