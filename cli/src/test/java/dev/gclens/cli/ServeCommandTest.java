package dev.gclens.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.LocatorAssertions;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import dev.gclens.fixtures.Chromium;
import dev.gclens.fixtures.RunningProgram;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServeCommandTest {
    @TempDir
    static Path directory;

    private static RunningProgram server;
    private static URI address;

    @BeforeAll
    static void start() {
        server = Installation.script("exec gclens serve \"$1\"", Servers.core(directory))
                .start();
        address = URI.create("http:" + server.awaitLine("http:"));
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @Test
    void leadsFromWhatIsLargeToTheFieldAndBack() {
        try (Chromium chromium = new Chromium()) {
            Page page = chromium.open(address.toString(), new Browser.NewPageOptions());
            page.locator(".tree .row", new Page.LocatorOptions().setHasText("struct server"))
                    .locator("a")
                    .click();
            expect(page.locator(".view h1")).containsText("struct server");
            expect(page.locator("#what-it-retains tbody tr")).hasCount(2);
            page.locator("#fields tr", new Page.LocatorOptions().setHasText("->listeners"))
                    .locator("a")
                    .click();
            expect(page.locator("#referrers")).containsText("->listeners");
            expect(page.locator("#path .path")).containsText("server");

            page.goBack();
            expect(page.locator(".view h1")).containsText("struct server");
            page.goBack();
            expect(page.locator(".tree")).isInViewport();

            page.getByLabel("Search the whole heap").fill("listen");
            page.keyboard().press("Enter");
            page.locator(".view").getByText("struct listener").click();
            expect(page.locator(".view .lead")).containsText("3,500 objects");
            String first = page.locator(".view tbody a").first().textContent();
            page.getByText("Next page").click();
            expect(page.locator(".view tbody a").first()).not().hasText(first);
            assertThat(chromium.closePages()).isEmpty();
        }
    }

    @Test
    void answersOnlyItsOwnAddressAndHost() throws IOException {
        String path = address.getPath();

        assertThat(address.getHost()).isEqualTo("127.0.0.1");
        assertThat(request("GET " + path, "localhost:1")).startsWith("HTTP/1.1 200");
        assertThat(request("GET " + path, "127.0.0.1.example.org")).startsWith("HTTP/1.1 403");
        assertThat(request("GET /", "localhost")).startsWith("HTTP/1.1 403").doesNotContain(path);
        assertThat(request("GET /" + "0".repeat(32) + "/show?what=server", "localhost"))
                .startsWith("HTTP/1.1 403");
        assertThat(request("POST " + path, "localhost")).startsWith("HTTP/1.1 405");
        assertThat(request("GET " + path + "../../pom.xml", "localhost")).startsWith("HTTP/1.1 404");
        assertThat(request("GET " + path + "show?what=server&from=x", "localhost"))
                .startsWith("HTTP/1.1 400");
    }

    @Test
    void showsNoContents() throws IOException {
        assertThat(request("GET " + address.getPath() + "show?what=server", "localhost"))
                .contains("->served", "\"contents\":[]")
                .doesNotContain("\"3000\"");
    }

    private static LocatorAssertions expect(Locator locator) {
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
        return PlaywrightAssertions.assertThat(locator);
    }

    private static String request(String line, String host) throws IOException {
        try (Socket socket = new Socket(address.getHost(), address.getPort())) {
            socket.getOutputStream()
                    .write((line + " HTTP/1.1\r\nHost: " + host + "\r\nConnection: close\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
