package dev.gclens.image.debug.dwarf;

import java.io.DataInput;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * Asks libdw, in a child that starts at the first question, and remembers the answers, so that many snapshots of one
 * program cost little more than one. A file on which libdw fails gets empty answers from then on, and the others are
 * not affected.
 */
public final class DwarfProcess implements AutoCloseable {
    /** A system property: the name or path of libdw. */
    public static final String LIBRARY = "gclens.libdw";

    /** A system property: the seconds that libdw may take over one answer. */
    public static final String PATIENCE = "gclens.libdw.seconds";

    /** An image travels as the text of a request, at up to two bytes for each of its own. */
    public static final int LARGEST_IMAGE = 32767;

    /** The child keeps each file open. */
    private static final int MAX_FILES = 200;

    /** In the order asked, which decides the numbers that the child gives to types and variables. */
    private final Map<Wire.Question<?>, Object> answers = new LinkedHashMap<>();

    private final Map<String, Long> modificationTimes = new HashMap<>();
    private final Map<String, String> failuresByFile = new HashMap<>();
    private @Nullable CompletableFuture<DwarfChild> child;
    private @Nullable String failure;
    private boolean closed;

    /** Starts the child without waiting for it. */
    public synchronized void start() {
        var _ = child();
    }

    /** Why there are no answers about a file, as a sentence with a remedy. */
    public synchronized Optional<String> failureOn(String file) {
        return Optional.ofNullable(failuresByFile.getOrDefault(file, failure));
    }

    /** To be called between snapshots. Starts afresh if a file has been rebuilt, or there are too many. */
    public synchronized void refresh() {
        boolean isStale = modificationTimes.size() > MAX_FILES
                || modificationTimes.entrySet().stream()
                        .anyMatch(file -> modificationTime(file.getKey()) != file.getValue());
        if (isStale) {
            stop();
            answers.clear();
            modificationTimes.clear();
            failuresByFile.clear();
        }
    }

    /** Lets later questions use {@code name} for an ELF image that has no file. */
    public void loadImage(String name, byte[] image) {
        String bytes = new String(image, StandardCharsets.ISO_8859_1);
        ask(Wire.Request.LOAD_IMAGE, name, 0, bytes, DataInput::readBoolean, false);
    }

    public UnwindRule unwindRule(String file, long address) {
        return ask(Wire.Request.UNWIND_RULE, file, address, "", UnwindRule::read, UnwindRule.NONE);
    }

    public ScopeEntry scope(String file, long address) {
        return ask(Wire.Request.SCOPE, file, address, "", ScopeEntry::read, ScopeEntry.NONE);
    }

    /** Reads about {@code budget} entries at most. The types that it meets can then be found by name. */
    public GlobalsEntry globals(String file, long budget) {
        return ask(Wire.Request.GLOBALS, file, budget, "", GlobalsEntry::read, GlobalsEntry.NONE);
    }

    public SourceLine declaration(String file, int variable) {
        return ask(Wire.Request.DECLARATION, file, variable, "", SourceLine::read, SourceLine.UNKNOWN);
    }

    /** The type with this id, and up to {@code count} in all of those with the following ids. Empty if libdw fails. */
    public List<TypeEntry> types(String file, int id, int count) {
        return ask(
                Wire.Request.TYPES,
                file,
                id,
                Integer.toString(count),
                in -> Wire.readList(in, TypeEntry::read),
                List.of());
    }

    /** The id of the type with this qualified name, or 0. */
    public int typeNamed(String file, String name) {
        return ask(Wire.Request.TYPE_NAMED, file, 0, name, DataInput::readInt, 0);
    }

    /** The id of the class whose member function is at an address, or 0. */
    public int classOf(String file, long address) {
        return ask(Wire.Request.CLASS_OF, file, address, "", DataInput::readInt, 0);
    }

    /** Asks the network for a module's debug information, and gives the path of the copy or an empty string. */
    public String fetch(String module, String buildId) {
        return ask(Wire.Request.FETCH, module, 0, buildId, DataInput::readUTF, "");
    }

    @Override
    public synchronized void close() {
        closed = true;
        stop();
    }

    @SuppressWarnings("unchecked") // An answer has the type of its question.
    private synchronized <T> T ask(
            Wire.Request request, String file, long number, String text, Wire.Reader<T> reader, T unknown) {
        if (closed || failureOn(file).isPresent()) {
            return unknown;
        }
        Wire.Question<T> question = new Wire.Question<>(request, file, number, text, reader);
        if (!answers.containsKey(question)) {
            modificationTimes.computeIfAbsent(file, DwarfProcess::modificationTime);
            put(question).ifPresent(answer -> answers.put(question, answer));
        }
        return (T) answers.getOrDefault(question, unknown);
    }

    private Optional<Object> put(Wire.Question<?> question) {
        DwarfChild started;
        try {
            started = child().join();
        } catch (CompletionException e) {
            failure = "The process that reads debug information could not start, so names come from symbols alone: "
                    + "check that this Java installation has its bin/java, and that gclens's jars are plain files.";
            return Optional.empty();
        }
        try {
            return Optional.of(started.ask(question));
        } catch (DwarfChild.ErrorReply reply) {
            failuresByFile.put(
                    question.file(),
                    "Reading the debug information of " + question.file() + " failed (" + reply.getMessage()
                            + "), so its names come from symbols alone: if it is damaged, build it again.");
            return Optional.empty();
        } catch (IOException | IndexOutOfBoundsException e) {
            giveUp(question.file(), started.end());
            return Optional.empty();
        }
    }

    /** The next child is asked all that this one had answered about other files, so that its numbers are the same. */
    private void giveUp(String file, int status) {
        child = null;
        if (status == DwarfChild.EXIT_NO_LIBRARY) {
            failure = "libdw could not be loaded, so names come from symbols alone: "
                    + "install elfutils' libdw (libdw1 on Debian) for variables, fields and lines.";
            return;
        }
        failuresByFile.put(
                file,
                "libdw " + (status == DwarfChild.EXIT_BY_ALARM ? "hung" : "failed") + " on " + file
                        + ", so its names come from symbols alone: if its debug information is damaged, build it again.");
        for (Wire.Question<?> question : answers.keySet()) {
            if (failureOn(question.file()).isEmpty() && put(question).isEmpty()) {
                return;
            }
        }
    }

    private CompletableFuture<DwarfChild> child() {
        if (child == null) {
            child = DwarfChild.start();
        }
        return child;
    }

    private void stop() {
        if (child != null) {
            var _ = child.thenAccept(started -> started.process().destroyForcibly());
        }
        child = null;
    }

    /** 0 for a name that is no file's. */
    private static long modificationTime(String file) {
        return new File(file).lastModified();
    }
}
