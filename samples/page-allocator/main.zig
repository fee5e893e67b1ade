const std = @import("std");
const gc = @cImport(@cInclude("gc.h"));

const Node = struct { id: u64, weight: f64, parent: ?*Node };

pub fn main() !void {
    gc.GC_init();

    // The nodes belong to the collector, but the list's buffer is a mapping that the collector never scans.
    var list: std.ArrayList(*Node) = .empty;
    for (0..1000) |id| try list.append(std.heap.page_allocator, try createNode(id));

    // Dump core now, while the nodes are intact. The next collection would free them.
    @trap();
}

fn createNode(id: u64) !*Node {
    const node: *Node = @ptrCast(@alignCast(gc.GC_malloc(@sizeOf(Node)) orelse return error.OutOfMemory));
    node.* = .{ .id = id, .weight = 1, .parent = null };
    return node;
}

// Without a handler the core stops in main, so reading it needs none of the libraries that the program ran with.
pub const std_options: std.Options = .{ .enable_segfault_handler = false };
