package dev.gclens.reports.profile;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.analyzer.result.Call;
import dev.gclens.analyzer.result.SourceLocation;
import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import java.util.zip.GZIPOutputStream;

/** A heap profile in pprof's format. The field numbers are profile.proto's. */
public final class Pprof {
    private static final int PROFILE_SAMPLE_TYPE = 1;
    private static final int PROFILE_SAMPLE = 2;
    private static final int PROFILE_LOCATION = 4;
    private static final int PROFILE_FUNCTION = 5;
    private static final int PROFILE_STRING = 6;
    private static final int VALUE_TYPE = 1;
    private static final int VALUE_UNIT = 2;
    private static final int SAMPLE_LOCATION = 1;
    private static final int SAMPLE_VALUE = 2;
    private static final int ID = 1;
    private static final int LOCATION_LINE = 4;
    private static final int LINE_FUNCTION = 1;
    private static final int LINE_NUMBER = 2;
    private static final int FUNCTION_NAME = 2;
    private static final int FUNCTION_FILE = 4;

    private final Message message = new Message();
    private final Map<Call, Integer> locations = new HashMap<>();
    private int strings;

    private Pprof() {}

    public static void write(Stacks profile, OutputStream out, Presentation presentation) throws IOException {
        GZIPOutputStream packed = new GZIPOutputStream(out);
        Pprof writer = new Pprof();
        writer.addString("");
        profile.types().forEach(type -> writer.addSampleType(type, type.endsWith("space") ? "bytes" : "count"));
        for (Stacks.Stack stack : profile.stacks()) {
            writer.addSample(stack);
            writer.message.flushTo(packed);
        }
        writer.message.flushTo(packed);
        packed.finish();
    }

    private void addSampleType(String type, String unit) {
        message.message(
                PROFILE_SAMPLE_TYPE,
                new Message().number(VALUE_TYPE, addString(type)).number(VALUE_UNIT, addString(unit)));
    }

    private void addSample(Stacks.Stack stack) {
        Message sample = new Message();
        stack.calls()
                .forEach(call -> sample.number(SAMPLE_LOCATION, locations.computeIfAbsent(call, this::addLocation)));
        stack.figures().forEach(figure -> sample.number(SAMPLE_VALUE, figure));
        message.message(PROFILE_SAMPLE, sample);
    }

    /** A name's place among the strings is never 0, so it serves as the id of its function and of its location. */
    private int addLocation(Call call) {
        int id = addString(Printable.of(call.name()));
        Message function = new Message().number(ID, id).number(FUNCTION_NAME, id);
        Message line = new Message().number(LINE_FUNCTION, id);
        SourceLocation source = call.location();
        if (source != null) {
            function.number(FUNCTION_FILE, addString(Printable.of(source.file())));
            line.number(LINE_NUMBER, source.line());
        }
        message.message(PROFILE_FUNCTION, function);
        message.message(PROFILE_LOCATION, new Message().number(ID, id).message(LOCATION_LINE, line));
        return id;
    }

    private int addString(String text) {
        message.bytes(PROFILE_STRING, text.getBytes(UTF_8));
        return strings++;
    }
}
