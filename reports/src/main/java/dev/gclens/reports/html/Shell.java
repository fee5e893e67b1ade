package dev.gclens.reports.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gclens.reports.Presentation;
import dev.gclens.reports.Printable;
import dev.gclens.reports.Product;
import dev.gclens.reports.ReportWriter;
import dev.gclens.reports.json.JsonDocument;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;

/** The markup that every page has. Its policy lets only our own script and styles run, and nothing be fetched from elsewhere. */
final class Shell {
    private Shell() {}

    /**
     * @param command tells the script which page to draw
     * @param plain writes what is shown where scripts are blocked, as some CI servers do
     */
    static <T> void write(
            T result,
            String command,
            String summary,
            JsonDocument.FieldsOf<T> fields,
            ReportWriter<T> plain,
            OutputStream out)
            throws IOException {
        ByteArrayOutputStream data = new ByteArrayOutputStream();
        JsonDocument.writeForDisplay(result, data, (_, json) -> {
            json.text("command", command);
            json.text("summary", summary);
            fields.write(result, json);
        });
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        plain.write(result, text, Presentation.PLAIN);
        String script = Assets.script();
        String styles = Assets.styles();
        String page = """
            <!doctype html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; \
            img-src data:; connect-src '%s'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta name="generator" content="gclens %s">
            <title>gclens: %s</title>
            <link rel="icon" href="data:,">
            <style>%s</style>
            </head>
            <body>
            <pre>%s</pre>
            <script type="application/json" id="report">%s</script>
            <script type="module">%s</script>
            </body>
            </html>
            """.formatted(
                hash(script),
                hash(styles),
                command.equals(HtmlPages.LIVE) ? "self" : "none",
                Printable.markup(Product.version()),
                Printable.markup(summary),
                styles,
                String.join(
                        "\n",
                        text.toString(UTF_8).lines().map(Printable::markup).toList()),
                // Only this character could end the element.
                data.toString(UTF_8).replace("<", "\\u003c"),
                script);
        out.write(page.getBytes(UTF_8));
    }

    private static String hash(String source) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(source.getBytes(UTF_8));
            return "sha256-" + Base64.getEncoder().encodeToString(digest);
        } catch (NoSuchAlgorithmException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
