package dev.gclens.reports.html;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import dev.gclens.fixtures.Tools;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The machine's own Chromium. It notes every console message, script error, dialog and request of its pages. */
final class Chromium implements AutoCloseable {
    private final Playwright playwright;
    private final Browser browser;
    private final List<String> incidents = new ArrayList<>();

    Chromium() {
        Path executable = Tools.program("chromium");
        playwright = Playwright.create(new Playwright.CreateOptions()
                .setEnv(Map.of(
                        "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD",
                        "1",
                        "PLAYWRIGHT_NODEJS_PATH",
                        Tools.node().toString())));
        browser = playwright
                .chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(executable)
                        .setArgs(List.of("--disable-gpu", "--disable-quic")));
    }

    Page open(Path file, Browser.NewPageOptions options) {
        String address = file.toUri().toString();
        Page page = browser.newPage(options.setOffline(true));
        page.onConsoleMessage(message -> incidents.add("console: " + message.text()));
        page.onPageError(error -> incidents.add("error: " + error));
        page.onDialog(dialog -> {
            incidents.add("dialog: " + dialog.message());
            dialog.dismiss();
        });
        page.onRequest(request -> {
            if (!request.url().equals(address)) {
                incidents.add("request: " + request.url());
            }
        });
        page.navigate(address);
        return page;
    }

    /** Closes the pages, and gives what was noted since the last call. */
    List<String> closePages() {
        browser.contexts().forEach(context -> context.close());
        List<String> noted = List.copyOf(incidents);
        incidents.clear();
        return noted;
    }

    @Override
    public void close() {
        playwright.close();
    }
}
