package dev.gclens.analyzer.crash;

import dev.gclens.analyzer.grading.Draft;
import dev.gclens.analyzer.grading.Proof;
import dev.gclens.analyzer.grading.Severities;
import dev.gclens.analyzer.hidden.Remedies;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Quantities;
import dev.gclens.analyzer.result.Rule;
import dev.gclens.analyzer.result.Severity;
import dev.gclens.analyzer.result.Tally;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.CrashSite;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import dev.gclens.image.Register;
import dev.gclens.model.finalization.Finalization;
import dev.gclens.model.finalization.Ordering;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/**
 * The likeliest explanation of a crash.
 *
 * @param findings all of them, with the one that explains it first
 */
public record Diagnosis(String explanation, boolean blames, List<Finding> findings) {
    private static final String NO_SIGN = "The crash shows no sign of the collector.";

    private static final String UNSEEN =
            "The snapshot shows too little to say whether the collector had a part in it: `gclens run` would see more.";

    /** The findings come worst first, and {@code involved} has the fingerprints of those whose objects the crash had in hand. */
    public static Diagnosis of(
            CrashSite crash,
            Subject subject,
            Severities severities,
            List<Finding> findings,
            Set<String> involved,
            boolean isBlind) {
        List<Finding> errors = findings.stream()
                .filter(finding -> finding.severity() == Severity.ERROR)
                .toList();
        List<Finding> early = errors.stream()
                .filter(finding -> finding.rule() == Rule.DANGLING_POINTER || finding.rule() == Rule.INVISIBLE_POINTER)
                .toList();
        Optional<Finding> damage = errors.stream()
                .filter(finding ->
                        finding.cause() == Cause.WRONG_FREE || (finding.cause() == Cause.FREE_LIST && crash.isFault()))
                .findFirst();
        if (damage.isPresent()) {
            return blaming(
                    damage.get(),
                    "The likeliest cause is the first error: " + damage.get().headline() + ".",
                    findings);
        }
        // Only what a collection has passed over can have done harm.
        List<Finding> harmful = early.stream()
                .filter(finding -> finding.rule() == Rule.DANGLING_POINTER
                        || !subject.census().neverReused())
                .toList();
        Optional<Finding> inHand = harmful.stream()
                .filter(finding -> involved.contains(finding.fingerprint()))
                .findFirst();
        if (inHand.isPresent()) {
            return blaming(
                    inHand.get(),
                    "It had in hand an object that " + inHand.get().holder().name()
                            + " holds where the collector does not look, so the likeliest cause is the first error.",
                    findings);
        }
        Optional<Reuse> reuse = Reuse.behind(crash, subject);
        if (reuse.isPresent()) {
            return ofReuse(reuse.get(), subject, severities, findings);
        }
        if (!harmful.isEmpty()) {
            return blaming(
                    harmful.getFirst(),
                    "An object that was freed early can do harm far from its holder, so the likeliest cause is the first error.",
                    findings);
        }
        Optional<Finding> suspect = findings.stream()
                .filter(finding -> finding.rule() == Rule.INVISIBLE_POINTER
                        && !subject.census().neverReused())
                .filter(finding -> finding.severity() == Severity.WARNING
                        || (crash.isFault() && involved.contains(finding.fingerprint())))
                .findFirst();
        if (suspect.isPresent()) {
            return blaming(
                    suspect.get(),
                    "Nothing is proved, but the likeliest cause is "
                            + suspect.get().holder().name() + ": "
                            + suspect.get().headline() + ".",
                    findings);
        }
        return inFinalizer(crash, subject)
                .or(() -> throughFreeCell(crash, subject))
                .map(text -> new Diagnosis(text, true, findings))
                .orElse(new Diagnosis(isBlind ? UNSEEN : NO_SIGN, false, findings));
    }

    private static Diagnosis blaming(Finding cause, String explanation, List<Finding> findings) {
        return new Diagnosis(
                explanation,
                true,
                Stream.concat(Stream.of(cause), findings.stream().filter(other -> !other.equals(cause)))
                        .toList());
    }

    private static Diagnosis ofReuse(Reuse reuse, Subject subject, Severities severities, List<Finding> findings) {
        long object = reuse.stale().value();
        String account = "The bad address came from the cell at " + Addresses.hex(object) + ". To "
                + reuse.was().expression() + " that is a " + reuse.was().targetType() + ", but to "
                + reuse.is().expression() + " a " + reuse.is().targetType() + ", so it was freed early and used again.";
        if (!reuse.hasHolder(subject)) {
            return new Diagnosis(account + " Its holder is gone: `gclens run` would name it.", true, findings);
        }
        long slot = reuse.stale().address();
        Cause cause = subject.heap().cellAt(slot) >= 0
                ? Cause.POINTER_FREE_OBJECT
                : subject.map().is(slot, Area.Use.MALLOC)
                        ? Cause.MALLOC
                        : subject.map().is(slot, Area.Use.THREAD_LOCAL)
                                ? Cause.THREAD_LOCAL
                                : subject.map().is(slot, Area.Use.STATIC_DATA) ? Cause.EXCLUDED_ROOT : Cause.MMAP;
        Draft draft = new Draft(
                Rule.DANGLING_POINTER,
                cause,
                Proof.LIKELY,
                "two-types",
                new Tally(1, reuse.was().targetSize()),
                Names.steady(reuse.was()),
                "the program holds 1 pointer to an object that the collector has already freed",
                "The pointer lies " + Remedies.place(subject.collector().family(), cause) + ". " + account,
                Remedies.fix(
                        subject.collector().family(),
                        cause,
                        reuse.was(),
                        subject.names()
                                .location(reuse.stale())
                                .filter(line -> line.file().endsWith(".zig"))
                                .isPresent()));
        Finding finding = draft.at(
                Trail.of(List.of(reuse.stale())),
                "the collector does not scan this",
                List.of(object),
                subject,
                severities);
        return blaming(
                finding,
                "The bad address came from a cell that was freed early and used again, so the likeliest cause is the first error.",
                findings);
    }

    private static Optional<String> inFinalizer(CrashSite crash, Subject subject) {
        LongPredicate runsFinalizers = code -> subject.calls().returnAddresses().isCode(code)
                && subject.symbols()
                        .at(code)
                        .filter(symbol -> symbol.name().equals("GC_invoke_finalizers"))
                        .isPresent();
        if (!crash.isFault()
                || !subject.memory()
                        .anyWord(Range.ofLength(crash.thread().stackPointer(), CrashSite.LIBRARY_BYTES), runsFinalizers)
                || subject.sites().codeOf(crash.thread()).stream().noneMatch(runsFinalizers::test)) {
            return Optional.empty();
        }
        Finalization finalization = subject.collector().finalization();
        long unordered = Stream.concat(finalization.registered().stream(), finalization.queued().stream())
                .filter(finalizer -> finalizer.ordering() == Ordering.NONE)
                .count();
        return Optional.of(
                "It happened in a finalizer. "
                        + (unordered == 0
                                ? "None of those that are still registered is unordered."
                                : Quantities.count(unordered)
                                        + " of those still registered are unordered, and such a finalizer may run after those of the objects that it uses."));
    }

    private static Optional<String> throughFreeCell(CrashSite crash, Subject subject) {
        return crash.thread().registers().stream()
                .filter(_ -> crash.isFault() && subject.calls().framesEnd(crash.thread()) == 0)
                .filter(register -> register.role() == Register.Role.PRESERVED
                        || Word.in(crash.thread(), register)
                                .typedBy(subject.types())
                                .isPresent())
                .map(Register::value)
                .filter(value -> subject.heap().cellStartingAt(value) >= 0
                        && !subject.census().isAllocated(subject.heap().cellAt(value)))
                .findFirst()
                .map(
                        value -> "It had the free cell at " + Addresses.hex(value)
                                + " in hand, which may have been freed early. No holder of it is left: `gclens run` would name one.");
    }
}
