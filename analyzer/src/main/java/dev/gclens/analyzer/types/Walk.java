package dev.gclens.analyzer.types;

import dev.gclens.image.debug.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Carries types outwards from the variables, breadth first and proof before guesses, until its budget is spent. */
final class Walk {
    /** What the walk may look at for each object of its budget: null slots, and pointers to what it already knows. */
    private static final int SLOTS_PER_OBJECT = 20;

    private static final int POINTERS_PER_OBJECT = 3;

    /** Of a path that is followed on demand, only the end is remembered. */
    private static final int REMEMBERED_STEPS = 64;

    private final PointerScan scan;
    private final Views views;
    private final Deque<Task> proven = new ArrayDeque<>();
    private final Deque<Task> guessed = new ArrayDeque<>();
    private long objects;
    private long pointers;

    /** The elements of {@code part}, which is a view's region or an array inside it, from an index on. */
    private record Task(View view, Region part, long from) {}

    Walk(PointerScan scan, Views views) {
        this.scan = scan;
        this.views = views;
    }

    void run(List<RootVariable> roots, long budget) {
        for (RootVariable root : roots) {
            reach(View.of(root));
        }
        objects = 0;
        long slots = 0;
        while (!proven.isEmpty() || !guessed.isEmpty()) {
            if (objects >= budget || pointers >= budget * POINTERS_PER_OBJECT || slots >= budget * SLOTS_PER_OBJECT) {
                return;
            }
            Task task = proven.isEmpty() ? guessed.remove() : proven.remove();
            Region part = task.part();
            long limit = task.from() < part.proven() ? Math.min(part.proven(), part.length()) : part.length();
            long to = Math.min(limit, task.from() + PointerScan.BATCH);
            scan.scan(part, task.from(), to, new Follower(task.view()) {
                @Override
                void found(View child) {
                    pointers++;
                    reach(child);
                }

                @Override
                public void array(Region elements) {
                    schedule(new Task(task.view(), elements, 0));
                }
            });
            slots += to - task.from();
            schedule(new Task(task.view(), part, to));
        }
    }

    /** Carries types along one path, given as the addresses of its pointers. */
    void follow(long[] slots) {
        List<View> reached = new ArrayList<>();
        for (int i = 0; i < slots.length; i++) {
            long slot = scan.store().known(slots[i]);
            View holder = views.at(slot);
            if (holder == null || holder.region().isBytes()) {
                for (View candidate : reached) {
                    holder = candidate.region().contains(slot) ? candidate : holder;
                }
            }
            reached.clear();
            if (holder != null) {
                step(holder, slot, reached);
            }
            if (slots.length - i <= REMEMBERED_STEPS) {
                for (View view : reached) {
                    views.add(view);
                }
            }
        }
    }

    private void step(View holder, long slot, List<View> reached) {
        new Follower(holder) {
            @Override
            void found(View child) {
                if (child.hop() != null && child.hop().slot() == slot) {
                    reached.add(child);
                }
            }

            @Override
            public void array(Region elements) {
                if (elements.contains(slot)) {
                    scan.scan(elements, elements.indexOf(slot), elements.indexOf(slot) + 1, this);
                }
            }
        }.array(holder.region());
    }

    private void reach(View view) {
        if (views.add(view)) {
            objects++;
            schedule(new Task(view, view.region(), 0));
        }
    }

    private void schedule(Task task) {
        Region part = task.part();
        if (task.from() < part.length() && scan.layouts().of(part.element()).hasPointers()) {
            (task.from() < part.proven() ? proven : guessed).add(task);
        }
    }

    /** Turns the pointers of one view into views of their targets. */
    private abstract class Follower implements PointerScan.Visitor {
        private final View holder;

        Follower(View holder) {
            this.holder = holder;
        }

        abstract void found(View child);

        @Override
        public void pointer(long slot, Type type, long value, boolean certain) {
            Region target = scan.layouts().target(type, value);
            if (target != null) {
                found(holder.through(slot, target.provenIf(certain), null));
            }
        }

        @Override
        public void container(Contents contents, boolean certain) {
            for (Contents.Buffer buffer : contents.buffers()) {
                if (!scan.layouts().isFreed(buffer)) {
                    found(holder.through(buffer.slot(), buffer.region().provenIf(certain), contents));
                }
            }
        }
    }
}
