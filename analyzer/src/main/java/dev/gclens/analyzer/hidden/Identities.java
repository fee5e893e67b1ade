package dev.gclens.analyzer.hidden;

import dev.gclens.analyzer.evidence.HeldWord;
import dev.gclens.analyzer.evidence.Referrers;
import dev.gclens.analyzer.evidence.Ruling;
import dev.gclens.analyzer.evidence.Target;
import dev.gclens.analyzer.evidence.Targets;
import dev.gclens.analyzer.result.Cause;
import dev.gclens.analyzer.result.Finding;
import dev.gclens.analyzer.result.Fingerprint;
import dev.gclens.analyzer.subject.Area;
import dev.gclens.analyzer.subject.Names;
import dev.gclens.analyzer.subject.ReturnAddresses;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.subject.Trail;
import dev.gclens.analyzer.subject.Word;
import dev.gclens.analyzer.types.Origin;
import dev.gclens.image.LoadedModule;
import dev.gclens.image.Range;
import dev.gclens.image.ThreadState;
import dev.gclens.image.symbol.Symbol;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a mistake its fingerprint: by the name of its holder in the source or, failing that, by its form. */
record Identities(Subject subject, Targets targets, Referrers referrers, Ways ways) {
    /** A version-1 fingerprint is worked out for so many holders of a mistake, since each takes a path. */
    private static final int MAX_FORMER = 8;

    /** A name that all the holders of one container share. Empty if only a pointer leads there, and no type is known. */
    Optional<String> nameOf(Accusation accusation) {
        Word word = accusation.firstWord().word();
        if (accusation.cause() == Cause.UNREGISTERED_THREAD || accusation.cause() == Cause.FOREIGN_STACK) {
            // A thread's frames and registers are one mistake, whatever its variables are.
            return Optional.of(subject.image().program() + " "
                    + (accusation.cause() == Cause.FOREIGN_STACK ? "" : startFunction(word)));
        }
        if (accusation.ruling().outcome() == Ruling.Outcome.OPEN) {
            return Optional.empty();
        }
        Optional<String> typed = accusation.ruling().typed().map(Names::steady);
        boolean isVariable = accusation.referrer() == null
                && subject.heap().cellAt(word.address()) < 0
                && accusation.cause() != Cause.MMAP
                && accusation.cause() != Cause.MALLOC;
        return typed.isPresent() || !isVariable
                ? typed
                : Optional.of(moduleOf(word) + " " + subject.names().anchor(word));
    }

    Loss identify(List<Accusation> group, HeldWord example, Trail trail) {
        Cause cause = group.getFirst().cause();
        Map<String, Long> names = group.stream()
                .flatMap(accusation -> nameOf(accusation).stream())
                .collect(Collectors.groupingBy(name -> name, TreeMap::new, Collectors.counting()));
        // A name that only one of several records has is that of some passing variable.
        String name = names.keySet().stream()
                .min(Comparator.comparing(each -> names.getOrDefault(each, 0L) == 1))
                .orElseGet(() -> unnamed(group, trail));
        Set<String> aliases = new HashSet<>(former(group));
        names.keySet().forEach(other -> aliases.add(Fingerprint.hash(cause, "holder", other)));
        if (names.isEmpty() && group.getFirst().isRecord() && !group.getFirst().isDense()) {
            // Another such record may be seen later, with only a frame leading to it.
            aliases.add(Fingerprint.hash(cause, "holder", subject.image().program() + " " + form(group)));
        }
        Fingerprint fingerprint = new Fingerprint(Fingerprint.hash(cause, "holder", name), Set.of()).with(aliases);
        return new Loss(group, example, trail, fingerprint, owner(group.getFirst(), trail));
    }

    private String unnamed(List<Accusation> group, Trail trail) {
        Word start = trail.words().getFirst();
        Set<Long> members = group.stream()
                .map(accusation -> accusation.holder().range().start())
                .collect(Collectors.toSet());
        List<Long> owners = group.stream()
                .filter(accusation -> accusation.through() == null)
                .flatMap(accusation -> Stream.ofNullable(accusation.referrer()))
                .map(Word::address)
                .filter(slot -> !members.contains(referrers.containerOf(slot).start()))
                .toList();
        boolean hasOneOwner = owners.stream()
                        .map(slot -> referrers.containerOf(slot).start())
                        .distinct()
                        .count()
                == 1;
        Optional<Symbol> variable = hasOneOwner ? subject.symbols().at(start.address()) : Optional.empty();
        if (variable.isEmpty()) {
            return subject.image().program() + " " + form(group);
        }
        Range owner = referrers.containerOf(owners.getFirst());
        long field = owner.length() > Names.STEADY_SIZE ? 0 : owners.getFirst() - owner.start();
        return moduleOf(start) + " " + subject.names().anchor(start) + " "
                + (start.address() - variable.get().start()) + " " + field;
    }

    /** The commonest size of its records. An array's varies, so what it holds must help. */
    private String form(List<Accusation> group) {
        return commonest(group.stream().map(accusation -> {
            List<HeldWord> words = accusation.ruling().words();
            long size = accusation.holder().range().length();
            if (accusation.isRecord() && (group.size() > 1 || !accusation.isDense())) {
                return "records " + size;
            }
            return "of "
                    + commonest(words.stream()
                            .limit(Names.STEADY_SIZE)
                            .map(word -> targets.cell(word.value()))
                            .filter(cell -> cell >= 0)
                            .map(cell -> subject.heap().kind(cell).name() + " "
                                    + Names.steadySize(subject.heap().size(cell))));
        }));
    }

    private static String commonest(Stream<String> texts) {
        return texts
                .collect(Collectors.groupingBy(text -> text, TreeMap::new, Collectors.counting()))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
    }

    /** The program's outermost function on the thread of a word. Zig numbers its instances, and a rebuild renumbers them. */
    private String startFunction(Word word) {
        Area area = subject.map().at(word.address());
        ThreadState thread = word.thread() != null || area == null ? word.thread() : area.thread();
        String[] outermost = {""};
        if (thread != null) {
            ReturnAddresses returns = subject.calls().returnAddresses();
            subject.memory()
                    .forEachWord(
                            new Range(
                                            thread.stackPointer(),
                                            subject.threads().stack(thread).end())
                                    .intersection(subject.threads().stack(thread)),
                            (_, value) -> {
                                if (returns.includes(value)
                                        && subject.image()
                                                .moduleAt(value)
                                                .filter(LoadedModule::isExecutable)
                                                .isPresent()) {
                                    outermost[0] = subject.symbols()
                                            .at(value)
                                            .map(Symbol::name)
                                            .orElse("");
                                }
                            });
        }
        return outermost[0].replaceAll("\\d", "");
    }

    private String moduleOf(Word word) {
        return subject.image()
                .moduleAt(word.address())
                .filter(module -> !module.isExecutable())
                .map(Names::steady)
                .orElse(subject.image().program());
    }

    private Finding.Owner owner(Accusation accusation, Trail trail) {
        Optional<Origin.Kind> variable =
                accusation.ruling().typed().map(typed -> typed.origin().kind());
        if (variable.isPresent()) {
            return variable.get() == Origin.Kind.LOCAL ? Finding.Owner.LOCAL : Finding.Owner.GLOBAL;
        }
        if (accusation.referrer() == null && (accusation.cause() == Cause.MMAP || accusation.cause() == Cause.MALLOC)) {
            return Finding.Owner.NONE;
        }
        return subject.image().moduleAt(trail.words().getFirst().address()).isPresent()
                ? Finding.Owner.GLOBAL
                : Finding.Owner.LOCAL;
    }

    /** As version 1 had it: the symbol at which the way begins or, without one, the least size of the lost objects. */
    private List<String> former(List<Accusation> group) {
        Cause cause = group.getFirst().cause();
        long leastSize = group.stream()
                .flatMap(accusation -> accusation.ruling().words().stream())
                .filter(word -> word.target() == Target.LOST)
                .mapToLong(word -> targets.size(word.value()))
                .min()
                .orElse(Long.MAX_VALUE);
        List<String> all = new ArrayList<>();
        for (Accusation accusation : group.subList(0, Math.min(MAX_FORMER, group.size()))) {
            List<Word> way =
                    ways.to(accusation.holder(), accusation.firstWord().word()).words();
            String anchor = way.size() == 1 && (cause == Cause.MMAP || cause == Cause.MALLOC)
                    ? Names.STACK
                    : subject.names().anchor(way.getFirst());
            boolean isNamed = subject.symbols().at(way.getFirst().address()).isPresent();
            all.add(Fingerprint.hash(
                    cause, anchor, isNamed || Loss.areDangling(group) ? "" : Names.steadySize(leastSize)));
        }
        return all;
    }
}
