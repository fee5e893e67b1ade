package dev.gclens.image.debug.dwarf;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInput;
import java.io.DataInputStream;
import java.io.DataOutput;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The child's main class. It answers requests from standard input until that ends. */
final class DwarfServer {

    private final Map<String, Readers> files = new HashMap<>();

    private record Readers(
            DwarfFile file,
            Handles handles,
            SourceLines lines,
            ScopeReader scopes,
            DeclarationIndex declarations,
            TypeReader types) {}

    private DwarfServer() {}

    /** The argument is the number of seconds that one answer may take. */
    static void main(String[] arguments) throws IOException {
        int patience = Integer.parseInt(arguments[0]);
        DataOutputStream out = new DataOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        out.writeByte(0);
        out.flush();
        try {
            Libdw.elf_version(1);
        } catch (LinkageError e) {
            System.exit(DwarfChild.EXIT_NO_LIBRARY);
        }
        DataInput in = new DataInputStream(System.in);
        DwarfServer server = new DwarfServer();
        while (true) {
            Wire.Request request;
            try {
                request = Wire.readConstant(in, Wire.Request.values());
            } catch (EOFException parentIsDone) {
                return;
            }
            // The signal's default action ends a child that hangs, even if its parent has gone.
            Libdw.alarm(patience);
            server.reply(request, in.readUTF(), in.readLong(), in.readUTF(), out);
            Libdw.alarm(0);
            out.flush();
        }
    }

    /** Whether there is an answer, and then that or the reason why not. */
    private void reply(Wire.Request request, String path, long number, String text, DataOutputStream out)
            throws IOException {
        ByteArrayOutputStream answer = new ByteArrayOutputStream();
        try {
            answer(request, path, number, text, new DataOutputStream(answer));
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError | LinkageError failure) {
            out.writeBoolean(false);
            Wire.writeText(failure.toString(), out);
            return;
        }
        out.writeBoolean(true);
        answer.writeTo(out);
    }

    private void answer(Wire.Request request, String path, long number, String text, DataOutput out)
            throws IOException {
        switch (request) {
            case LOAD_IMAGE -> {
                files.put(path, readers(path, DwarfFile.of(text.getBytes(StandardCharsets.ISO_8859_1))));
                out.writeBoolean(true);
            }
            case UNWIND_RULE -> open(path).file().unwindRule(number).write(out);
            case SCOPE -> open(path).scopes().read(number).write(out);
            case GLOBALS -> {
                // If the budget cannot cover every unit, those with code on a stack matter most.
                List<Die> units = new ArrayList<>(open(path).scopes().visitedUnits());
                units.addAll(open(path).file().units());
                open(path).declarations().read(units, number).write(out);
            }
            case DECLARATION -> {
                Die variable = open(path).handles().get((int) number).die();
                SourceLines lines = open(path).lines();
                lines.of(variable, Attribute.DECLARATION_FILE, Attribute.DECLARATION_LINE)
                        .write(out);
            }
            case TYPES ->
                Wire.writeList(open(path).types().read((int) number, Integer.parseInt(text)), out, TypeEntry::write);
            case TYPE_NAMED ->
                out.writeInt(open(path).handles().of(open(path).declarations().typeNamed(text)));
            case CLASS_OF ->
                out.writeInt(open(path).handles().of(open(path).scopes().classOf(number)));
            case FETCH -> {
                // A download has the client library's own time limits.
                Libdw.alarm(0);
                Wire.writeText(Debuginfod.fetch(text), out);
            }
        }
    }

    private Readers open(String path) {
        return files.computeIfAbsent(path, _ -> readers(path, DwarfFile.open(path)));
    }

    private Readers readers(String path, DwarfFile file) {
        Handles handles = new Handles();
        SourceLines lines = new SourceLines(path);
        DeclarationIndex declarations = new DeclarationIndex(handles);
        return new Readers(
                file,
                handles,
                lines,
                new ScopeReader(file, lines, handles),
                declarations,
                new TypeReader(handles, declarations));
    }
}
