package dev.gclens.analyzer.types;

import dev.gclens.image.Range;
import dev.gclens.image.debug.Type;
import java.util.function.LongPredicate;

/** Tells a caller of the pointers in one view, at the addresses where the process has them. */
record PointerListing(PointerScan scan, Views views, View view, LongPredicate where, TypeMap.PointerVisitor visitor)
        implements PointerScan.Visitor {
    @Override
    public void pointer(long slot, Type type, long value, boolean proven) {
        report(slot, value, proven);
    }

    @Override
    public void container(Contents contents, boolean proven) {
        if (!contents.buffers().isEmpty()) {
            long slot = contents.buffers().getFirst().slot();
            report(slot, scan.store().word(slot), proven);
        }
    }

    @Override
    public void array(Region elements) {
        boolean isPlain = elements.length() > PointerScan.BATCH
                && elements.element().isPointer()
                && elements.occupied() == null
                && !Store.isMadeUp(elements.start());
        Range slots = isPlain ? new Range(elements.start(), elements.startOf(elements.length())) : Range.EMPTY;
        if (!isPlain || views.isOverruledIn(view, slots) || !visitor.takesWhole(slots)) {
            scan.scan(elements, 0, elements.length(), this);
        }
    }

    private void report(long slot, long value, boolean proven) {
        long address = scan.store().real(slot);
        // Each piece of a scattered variable lies in a place of its own.
        if (address != 0 && (address == slot || where.test(address)) && !views.isOverruled(view, slot)) {
            visitor.visit(address, value, proven);
        }
    }
}
