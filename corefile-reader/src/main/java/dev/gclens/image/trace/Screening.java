package dev.gclens.image.trace;

import dev.gclens.image.trace.CodeSearch.Library;
import dev.gclens.image.trace.linux.SystemCall;
import java.util.EnumSet;
import java.util.Set;

/**
 * Finds out, at little cost, which libraries one process has. Its calls are followed while it loads them, unless its
 * executable has already been seen to load none that matters. After that it is looked at now and then, and at its end.
 */
final class Screening {
    /** So many calls without new code mean that the loader has finished. */
    private static final int QUIET_CALLS = 100;

    private static final long INTERVAL_NANOS = 200_000_000;

    private final CodeSearch search;
    private final Set<Library> libraries = EnumSet.noneOf(Library.class);
    private int callsToFollow;
    private boolean isLoading;
    private long lastLook = System.nanoTime();

    private Screening(CodeSearch search) {
        this.search = search;
    }

    static Screening afterExec(CodeSearch search, int thread) {
        Screening screening = new Screening(search);
        if (!search.isKnownAsPlain(thread)) {
            screening.libraries.addAll(search.inExecutable(thread));
            screening.callsToFollow = QUIET_CALLS;
        }
        return screening;
    }

    Screening afterFork() {
        Screening screening = new Screening(search);
        screening.libraries.addAll(libraries);
        return screening;
    }

    boolean has(Library library) {
        return libraries.contains(library);
    }

    boolean needsCalls() {
        return callsToFollow > 0 || has(Library.LEAK_SANITIZER);
    }

    void calling(int thread, SystemCall call) {
        if (call.kind() == SystemCall.Kind.MAP_CODE) {
            isLoading = true;
            callsToFollow = QUIET_CALLS;
        } else if (isLoading && call.kind() == SystemCall.Kind.CLOSE) {
            // The loader closes a library once all of it is mapped.
            isLoading = false;
            if (!has(Library.WANTED)) {
                look(thread);
            }
        } else if (call.kind() == SystemCall.Kind.CLONE_UNTRACED) {
            look(thread);
        } else if (callsToFollow > 0 && --callsToFollow == 0) {
            look(thread);
            concludeStart(thread);
        }
    }

    void tick(int thread) {
        if (!has(Library.WANTED) && !isLoading && System.nanoTime() - lastLook > INTERVAL_NANOS) {
            look(thread);
        }
    }

    void ending(int thread) {
        look(thread);
        if (callsToFollow > 0) {
            concludeStart(thread);
        }
    }

    private void look(int thread) {
        libraries.addAll(search.inLoadedFiles(thread));
        lastLook = System.nanoTime();
    }

    private void concludeStart(int thread) {
        if (libraries.isEmpty()) {
            search.rememberAsPlain(thread);
        }
    }
}
