package dev.gclens.analyzer.query;

import dev.gclens.analyzer.result.Inspection;
import dev.gclens.analyzer.subject.Subject;
import dev.gclens.analyzer.types.TypedValue;
import dev.gclens.image.Addresses;
import dev.gclens.image.Range;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** One page of the fields of a piece of memory: by its type, and word by word where it has none. */
final class FieldPage {
    private static final int ROW = 16;

    /** A page ends after so many bytes for each row that was asked for, however few pointers they have. */
    private static final int BYTES_PER_ROW = 16 << 10;

    private final Explorer explorer;
    private final Subject subject;
    private final Range whole;
    private final boolean showsContents;
    private final List<Inspection.Field> fields = new ArrayList<>();
    private final long start;
    private final long end;
    private long position;

    FieldPage(Explorer explorer, Range whole, long from, int rows, boolean showsContents) {
        this.explorer = explorer;
        this.subject = explorer.subject;
        this.whole = whole;
        this.showsContents = showsContents;
        this.start = whole.start() + from;
        this.end = Math.min(whole.end(), start + (long) rows * (showsContents ? ROW : BYTES_PER_ROW));
        for (position = start; position < end && fields.size() < rows; ) {
            valueAt(position).ifPresentOrElse(this::addTyped, () -> addWords(end, "", "", ""));
        }
    }

    List<Inspection.Field> fields() {
        return fields;
    }

    OptionalLong next() {
        return position < whole.end() ? OptionalLong.of(position - whole.start()) : OptionalLong.empty();
    }

    List<Inspection.Bytes> contents() {
        List<Inspection.Bytes> rows = new ArrayList<>();
        for (long row = start; showsContents && row < position; row += ROW) {
            int length = (int) Math.min(ROW, position - row);
            if (subject.memory().has(row, length)) {
                byte[] bytes = subject.memory().bytes(row, length);
                String text = new String(bytes, StandardCharsets.ISO_8859_1).replaceAll("[^ -~]", ".");
                rows.add(new Inspection.Bytes(
                        row - whole.start(), HexFormat.ofDelimiter(" ").formatHex(bytes), text));
            }
        }
        return rows;
    }

    private Optional<TypedValue> valueAt(long address) {
        return subject.types().valueAt(address, explorer.types.byCell());
    }

    private void addTyped(TypedValue value) {
        long last = Math.min(value.range().end(), whole.end());
        switch (value.role()) {
            case PADDING -> {
                // The collector knows no padding, so an address there matters as much as any.
                if (isAddress(position)) {
                    addWords(end, "", "", "padding");
                } else {
                    position++;
                }
            }
            case UNKNOWN -> addWords(Math.min(last, end), value.name(), value.typeName(), "");
            case SPARE_CAPACITY -> addWords(Math.min(last, end), value.name(), value.typeName(), "spare capacity");
            case POINTER -> add(last, value.name(), value.typeName(), isAddress(position), pointerText(), "");
            case NUMBER, POINTER_SIZED_INTEGER, TEXT ->
                add(
                        last,
                        value.name(),
                        value.typeName(),
                        last - position == subject.wordSize()
                                && isAddress(position)
                                && subject.heap().cellAt(word(position)) >= 0,
                        showsContents ? value.text() : "",
                        "");
        }
    }

    private String pointerText() {
        long value = subject.memory().wordOr(position, -1);
        return value == 0 ? "null" : showsContents && !isAddress(position) ? Addresses.hex(value) : "";
    }

    /** One word that is an address, or the run up to the next such word or typed value. */
    private void addWords(long limit, String name, String type, String remark) {
        boolean isAddress = isAddress(position);
        long last = Addresses.alignUp(position + 1, subject.wordSize());
        while (!isAddress
                && last < limit
                && !isAddress(last)
                && (!type.isEmpty() || valueAt(last).isEmpty())) {
            last += subject.wordSize();
        }
        add(
                Math.min(last, Math.max(limit, position + 1)),
                name,
                type,
                isAddress,
                "",
                subject.memory().has(position, 1) ? remark : "the snapshot lacks it");
    }

    private void add(long last, String name, String type, boolean isAddress, String value, String remark) {
        long target = isAddress ? word(position) : 0;
        int cell = subject.heap().cellAt(target);
        String rejection =
                cell < 0 ? "" : explorer.verdicts.rejection(position, target).orElse("");
        boolean isOwned = cell >= 0
                && rejection.isEmpty()
                && explorer.sizes().retainer(cell) == subject.heap().cellAt(position);
        fields.add(new Inspection.Field(
                position - whole.start(),
                last - position,
                name,
                type,
                isAddress ? new Inspection.Link(target, explorer.describe(target)) : null,
                isOwned ? explorer.sizes().bytes(cell) : 0,
                value,
                remark.isEmpty() ? rejection : remark));
        position = last;
    }

    private boolean isAddress(long slot) {
        return slot % subject.wordSize() == 0 && subject.memory().mappingAt(word(slot)) != null;
    }

    private long word(long slot) {
        return subject.memory().wordOr(slot, 0);
    }
}
