package dev.gclens.reports.profile;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A protocol buffer message as it is put together, with the two wire types that a profile needs. */
final class Message {
    private static final int VARINT = 0;
    private static final int LENGTH_DELIMITED = 2;

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    Message number(int field, long value) {
        varint(field << 3 | VARINT);
        varint(value);
        return this;
    }

    Message bytes(int field, byte[] value) {
        varint(field << 3 | LENGTH_DELIMITED);
        varint(value.length);
        bytes.writeBytes(value);
        return this;
    }

    Message message(int field, Message value) {
        return bytes(field, value.bytes.toByteArray());
    }

    /** Writes the fields so far and forgets them. Those added later go on with the same message. */
    void flushTo(OutputStream out) throws IOException {
        bytes.writeTo(out);
        bytes.reset();
    }

    private void varint(long value) {
        for (; value >>> 7 != 0; value >>>= 7) {
            bytes.write((int) value | 0x80);
        }
        bytes.write((int) value);
    }
}
