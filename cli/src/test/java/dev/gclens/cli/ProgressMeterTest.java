package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class ProgressMeterTest {
    @Test
    void aTerminalGetsOneLineThatIsErasedAtTheEnd() {
        assertThat(shown(true))
                .isEqualTo(
                        "\r\u001b[Kgclens: marking… 25%\r\u001b[Kgclens: marking… 50%\r\u001b[Kgclens: sorting…\r\u001b[K");
    }

    @Test
    void aLogGetsALineForEachActivity() {
        assertThat(shown(false)).isEqualTo("gclens: marking…\ngclens: sorting…\n");
    }

    private static String shown(boolean terminal) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        ProgressMeter meter = new ProgressMeter(new Channel(err, terminal, false));
        meter.update("marking", 1, 4);
        meter.draw();
        meter.update("marking", 2, 4);
        meter.draw();
        meter.update("sorting", 0, 0);
        meter.draw();
        meter.stop();
        meter.draw();
        return err.toString(UTF_8);
    }
}
