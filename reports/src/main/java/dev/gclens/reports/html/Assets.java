package dev.gclens.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Joins the files of the script, and of the styles, since a page that stands alone can import nothing. */
final class Assets {
    private static final String D3 = "/META-INF/resources/webjars/d3-hierarchy/3.1.2/";

    /** Takes {@code import {a} from "./b.js";} and {@code @import url("./b.css");}. */
    private static final Pattern IMPORT = Pattern.compile("(?m)^@?import [^\"]*\"\\./([^\"]+)\"\\)?;$");

    private Assets() {}

    /** The modules share one scope, so their top-level names must differ. */
    static String script() throws IOException {
        return "/* d3-hierarchy\n" + read(D3 + "LICENSE") + "*/\n" + read(D3 + "dist/d3-hierarchy.min.js")
                + joined("script/", "main.js", new HashSet<>());
    }

    static String styles() throws IOException {
        return joined("style/", "main.css", new HashSet<>());
    }

    /** A file, after those that it imports and that are not yet {@code taken}. */
    private static String joined(String folder, String file, Set<String> taken) throws IOException {
        if (!taken.add(file)) {
            return "";
        }
        StringBuilder text = new StringBuilder();
        Matcher imports = IMPORT.matcher(read(folder + file));
        while (imports.find()) {
            text.append(joined(folder, imports.group(1), taken));
        }
        return text.append(imports.replaceAll("")).toString();
    }

    /** A browser turns CRLF into LF before it checks a hash, and a checkout may have either. */
    private static String read(String resource) throws IOException {
        try (InputStream in = Objects.requireNonNull(Assets.class.getResourceAsStream(resource), resource)) {
            return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
        }
    }
}
