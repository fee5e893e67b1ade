package dev.gclens.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The page's script and styles, as esbuild has bundled them. */
final class Assets {
    private static final String D3 = "/META-INF/resources/webjars/d3-hierarchy/3.1.2/";

    private Assets() {}

    static String script() throws IOException {
        return "/* d3-hierarchy\n" + read(D3 + "LICENSE") + "*/\n" + read(D3 + "dist/d3-hierarchy.min.js")
                + read("script/main.js");
    }

    static String styles() throws IOException {
        return read("style/main.css");
    }

    private static String read(String resource) throws IOException {
        try (InputStream in = Objects.requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
