package dev.gclens.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gclens.image.Range;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine.TypeConversionException;

class ConvertersTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "4096, 4096",
        "64k, 65536",
        "200M, 209715200",
        "200 MB, 209715200",
        "1.5GiB, 1610612736",
        "12B, 12"
    })
    void readsASize(String text, long bytes) {
        assertThat(new Converters.Size().convert(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "1,5M", "1.000", "2X", "9999999999T"})
    void refusesWhatIsNoSize(String text) {
        assertThatThrownBy(() -> new Converters.Size().convert(text)).hasMessageContaining("is not a size");
    }

    @Test
    void readsARangeAsProcMapsWritesIt() {
        assertThat(Converters.range("7f00A000-0x7f00b000")).isEqualTo(new Range(0x7f00a000, 0x7f00b000));
        assertThat(new Converters.Hexadecimal().convert("0xffffffffffffffff")).isEqualTo(-1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0x10", "0x20-0x10", "0x10-", "1-2-3", "x-y", "ffffffffff600000-ffffffffff601000"})
    void refusesWhatIsNoRange(String text) {
        assertThatThrownBy(() -> Converters.range(text)).isInstanceOf(TypeConversionException.class);
    }
}
