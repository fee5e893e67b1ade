package dev.gclens.analyzer.corruption;

import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Site;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.CrashSite;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Finds, in a crash, that one allocator was given what the other had allocated. */
public record WrongFrees(Subject subject, Severities severities) {
    private static final Set<String> MALLOCS = Set.of("free", "cfree", "__libc_free", "realloc", "__libc_realloc");
    private static final Set<String> COLLECTORS = Set.of("GC_free", "GC_realloc");

    public Optional<Finding> in(CrashSite crash) {
        List<Long> values =
                new ArrayList<>(crash.words().stream().map(Word::value).toList());
        subject.memory()
                .forEachWord(
                        Range.ofLength(crash.thread().stackPointer(), CrashSite.LIBRARY_BYTES),
                        (_, value) -> values.add(value));
        // Unwinding takes a process of its own, so first see whether it could show anything.
        if (values.stream().noneMatch(value -> isIn(value, MALLOCS) || isIn(value, COLLECTORS))) {
            return Optional.empty();
        }
        List<Long> code = subject.sites().codeOf(crash.thread());
        List<Long> inLibraries = code.stream()
                .takeWhile(address -> isIn(address, MALLOCS)
                        || isIn(address, COLLECTORS)
                        || subject.calls().isCollectors(address)
                        || !subject.calls().returnAddresses().isProgramCode(address))
                .toList();
        if (inLibraries.stream().anyMatch(address -> isIn(address, MALLOCS))) {
            return collectedObject(crash, values)
                    .map(object -> finding(object, "free or realloc", "the collector's heap", "GC_FREE", code));
        }
        // The collector finds no header for the address, and reads through that null.
        boolean lacksHeader = crash.signal().faultAddress().orElse(-1) >>> 12 == 0
                && inLibraries.stream()
                        .takeWhile(address -> !isAllocating(address))
                        .anyMatch(address -> isIn(address, COLLECTORS));
        return crash.thread().registers().stream()
                .map(Register::value)
                .filter(value -> lacksHeader
                        && subject.malloc().chunkAt(value) >= 0
                        && subject.chunk(subject.malloc().chunkAt(value)).start() == value)
                .findFirst()
                .map(chunk -> finding(chunk, "GC_free or GC_realloc", "malloc's heap", "free", code));
    }

    /**
     * malloc goes by the address of a chunk's header, two words before, which no program has cause to compute. Where it has
     * kept no such address, the caller must have only one thing in hand that it could have freed.
     */
    private Optional<Long> collectedObject(CrashSite crash, List<Long> values) {
        long header = 2L * subject.wordSize();
        Optional<Long> byHeader = values.stream()
                .map(value -> value + header)
                .filter(this::isObject)
                .filter(object -> !isObject(object - header))
                .findFirst();
        List<Long> inHand = crash.words().stream()
                .map(Word::value)
                .distinct()
                .filter(value -> isObject(value) || subject.map().is(value, Area.Use.MALLOC))
                .toList();
        return byHeader.or(() -> inHand.stream()
                .findFirst()
                .filter(_ -> inHand.stream().allMatch(this::isObject) && complainsOfAddress()));
    }

    /** A double free, or damage that free only comes upon, has another message. */
    private boolean complainsOfAddress() {
        return subject.symbols().addressOf("__abort_msg").stream()
                .mapToObj(variable -> subject.memory().text(subject.memory().wordOr(variable, 0) + Integer.BYTES, 256))
                .anyMatch(message -> message.orElse("").matches("(?s).*\\(\\): invalid (pointer|size|old size).*"));
    }

    private boolean isObject(long value) {
        int cell = subject.heap().cellAt(value);
        return cell >= 0
                && subject.census().isObject(cell)
                && subject.body(cell).start() == value;
    }

    /** GC_realloc has found the header by the time that it allocates. */
    private boolean isAllocating(long code) {
        return subject.symbols()
                .at(code)
                .filter(symbol -> symbol.name().contains("malloc"))
                .isPresent();
    }

    private boolean isIn(long code, Set<String> functions) {
        return subject.calls().returnAddresses().isCode(code)
                && subject.symbols()
                        .at(code)
                        .filter(symbol -> functions.contains(symbol.name()))
                        .isPresent();
    }

    private Finding finding(long address, String release, String heap, String rightRelease, List<Long> code) {
        List<Call> calls = subject.sites().callsOf(code);
        Site use = new Site(Site.Role.USE, calls);
        Draft draft = new Draft(
                Rule.HEAP_CORRUPTION,
                Cause.WRONG_FREE,
                Proof.LIKELY,
                "crash",
                new Tally(
                        1,
                        subject.heap().cellAt(address) < 0
                                ? subject.malloc().size(subject.malloc().chunkAt(address))
                                : subject.heap().size(subject.heap().cellAt(address))),
                calls.isEmpty() ? "" : calls.getFirst().function(),
                release + " was given an address in " + heap,
                "The program crashed inside that call, with " + Addresses.hex(address) + " ("
                        + subject.names().memoryAt(address) + ") in hand.",
                "release it with " + rightRelease
                        + "; a library whose allocator has been replaced must have its own release function called");
        return draft.with(
                        new Finding.Holder(
                                address,
                                calls.isEmpty() ? release : calls.getFirst().toString(),
                                use.location().orElse(null)),
                        List.of(),
                        List.of(address),
                        subject,
                        severities)
                .withSites(List.of(use));
    }
}
