const std = @import("std");

pub fn build(b: *std.Build) void {
    const module = b.createModule(.{
        .root_source_file = b.path("list_test.zig"),
        .target = b.standardTargetOptions(.{}),
        .link_libc = true,
    });
    module.linkSystemLibrary("gc", .{});
    const tests = b.addTest(.{ .root_module = module });

    // `gclens run -- zig build test` checks these. Without side effects, a cached pass would run nothing.
    const run = b.addRunArtifact(tests);
    run.has_side_effects = true;
    b.step("test", "Run the tests").dependOn(&run.step);

    // `zig build check-gc` does the same from inside the build.
    const check = b.addSystemCommand(&.{ "gclens", "run", "--" });
    check.addArtifactArg(tests);
    b.step("check-gc", "Run the tests under gclens").dependOn(&check.step);
}
