"""Adds gclens's commands to gdb, for the process or the core that is being debugged."""

import atexit
import os
import re
import shutil
import subprocess
import tempfile

import gdb

LAUNCHER = os.path.join(os.path.dirname(os.path.realpath(__file__)), "..", "..", "bin", "gclens")


class Snapshot:
    """The core that gdb has open, or a private one of the stopped process, which lasts until that changes."""

    def __init__(self):
        self.folder = None
        self.inferior = None
        for events in (gdb.events.cont, gdb.events.exited, gdb.events.memory_changed, gdb.events.register_changed):
            events.connect(self.discard)
        atexit.register(self.discard)

    def path(self):
        inferior = gdb.selected_inferior()
        if not inferior.threads():
            raise gdb.GdbError("gclens needs a stopped process or a core.")
        core = re.search(r"^Local core dump file:\n\s+`(.*)',", gdb.execute("info target", to_string=True), re.M)
        if core:
            return core[1]
        if self.folder is None or self.inferior != inferior.num:
            self.discard()
            self.folder = tempfile.mkdtemp(prefix="gclens-")
            try:
                gdb.execute("generate-core-file " + os.path.join(self.folder, "core"), to_string=True)
            except BaseException:
                self.discard()
                raise
            self.inferior = inferior.num
        return os.path.join(self.folder, "core")

    def discard(self, _event=None):
        if self.folder is not None:
            shutil.rmtree(self.folder, ignore_errors=True)
        self.folder = None


def address_of(expression):
    """A pointer or a number stands for its value, and anything else for its place."""
    try:
        value = gdb.parse_and_eval(expression)
    except gdb.error as mistake:
        raise gdb.GdbError(str(mistake)) from None
    if value.type.strip_typedefs().code not in (gdb.TYPE_CODE_PTR, gdb.TYPE_CODE_INT):
        value = value.address
    if value is None or value.is_optimized_out:
        raise gdb.GdbError(f"`{expression}` is no pointer, and is not in memory.")
    return hex(int(value) % 2**64)


def ask(command, words):
    program = gdb.current_progspace().filename
    launcher = LAUNCHER if os.path.exists(LAUNCHER) else shutil.which("gclens")
    if launcher is None:
        raise gdb.GdbError("gclens is not on the PATH.")
    arguments = [launcher, command, *(["--exe", program] if program else []), SNAPSHOT.path(), *words]
    answer = subprocess.run(arguments, stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", check=False)
    gdb.write(answer.stdout)
    gdb.write(answer.stderr, gdb.STDERR)


class Question(gdb.Command):
    def __init__(self, name, description, takes_expression):
        self.__doc__ = description
        self.name = name
        self.takes_expression = takes_expression
        super().__init__(f"gclens {name}", gdb.COMMAND_DATA, gdb.COMPLETE_EXPRESSION)

    def invoke(self, argument, _from_tty):
        self.dont_repeat()
        expression, options = "", argument
        if self.takes_expression:
            expression, options = re.fullmatch(r"(.*?)((?:\s--[a-z].*)?)", argument).groups()
            if not expression:
                raise gdb.GdbError(f"Give an expression, as in `gclens {self.name} list->next`.")
        ask(self.name, ([address_of(expression)] if expression else []) + gdb.string_to_argv(options))


class Prefix(gdb.Command):
    """Ask gclens about the collector's heap."""

    def __init__(self):
        super().__init__("gclens", gdb.COMMAND_DATA, prefix=True)


SNAPSHOT = Snapshot()
Prefix()
Question("check", "Report invisible pointers, false retentions and leaks.\nUsage: gclens check [OPTIONS]", False)
Question("analyze", "Say what is large, and what retains it.\nUsage: gclens analyze [OPTIONS]", False)
Question("why", "Say why an object is kept, or why it is not.\nUsage: gclens why EXPRESSION [OPTIONS]", True)
Question("show", "Show an object's fields and referrers.\nUsage: gclens show EXPRESSION [OPTIONS]", True)
