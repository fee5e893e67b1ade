package dev.gclens.cli;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gclens.image.SnapshotException;
import dev.gclens.reports.Printable;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** Serves {@link Routes} to one user. Other users of the machine lack the token, and other sites' pages the host's name. */
final class LocalServer implements AutoCloseable {
    private static final String TEXT = "text/plain; charset=utf-8";

    private final HttpServer server;
    private final ExecutorService workers = Executors.newVirtualThreadPerTaskExecutor();
    private final String prefix;

    private record Response(int status, String type, String body) {
        static Response refusal(int status, String sentence) {
            return new Response(status, TEXT, Printable.of(sentence));
        }
    }

    LocalServer(int port) throws IOException {
        server = HttpServer.create(new InetSocketAddress(Inet4Address.ofLiteral("127.0.0.1"), port), 0);
        byte[] token = new byte[16];
        new SecureRandom().nextBytes(token);
        prefix = "/" + HexFormat.of().formatHex(token) + "/";
    }

    String address() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + prefix;
    }

    void start(Routes routes, Console console) {
        server.createContext("/", exchange -> {
            try (exchange) {
                Response response = respond(exchange, routes, console);
                console.rest();
                send(response, exchange);
            }
        });
        server.setExecutor(workers);
        server.start();
    }

    @Override
    public void close() {
        server.stop(0);
        workers.shutdown();
    }

    private Response respond(HttpExchange exchange, Routes routes, Console console) throws IOException {
        // Any port will do, so that one can be forwarded by ssh.
        if (!String.valueOf(exchange.getRequestHeaders().getFirst("Host"))
                .matches("(?i)(127\\.0\\.0\\.1|localhost)(:\\d+)?")) {
            return Response.refusal(HTTP_FORBIDDEN, "This server answers only to 127.0.0.1 and localhost.");
        }
        String path = exchange.getRequestURI().getRawPath();
        if (!MessageDigest.isEqual(prefix.getBytes(UTF_8), Arrays.copyOf(path.getBytes(UTF_8), prefix.length()))) {
            return Response.refusal(HTTP_FORBIDDEN, "Open the whole address that `gclens serve` printed.");
        }
        if (!exchange.getRequestMethod().equals("GET")) {
            return Response.refusal(HTTP_BAD_METHOD, "This server takes only GET.");
        }
        String route = path.substring(prefix.length());
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        try {
            return routes.answer(route, parameters(exchange.getRequestURI().getRawQuery()), body)
                    ? new Response(
                            HTTP_OK,
                            route.isEmpty() ? "text/html; charset=utf-8" : "application/json",
                            body.toString(UTF_8))
                    : Response.refusal(HTTP_NOT_FOUND, "There is no such page.");
        } catch (SnapshotException | TypeConversionException mistake) {
            return Response.refusal(HTTP_BAD_REQUEST, String.valueOf(mistake.getMessage()));
        } catch (RuntimeException | OutOfMemoryError failure) {
            Failures.report(failure, console);
            return Response.refusal(HTTP_INTERNAL_ERROR, "gclens failed; its terminal says why.");
        }
    }

    private static Map<String, String> parameters(@Nullable String query) {
        Map<String, String> parameters = new HashMap<>();
        for (String pair : query == null ? new String[0] : query.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            parameters.put(parts[0], parts.length == 1 ? "" : URLDecoder.decode(parts[1], UTF_8));
        }
        return parameters;
    }

    private static void send(Response response, HttpExchange exchange) throws IOException {
        Map.of(
                        "Content-Type",
                        response.type,
                        "Cache-Control",
                        "no-store",
                        "Referrer-Policy",
                        "no-referrer",
                        "X-Content-Type-Options",
                        "nosniff",
                        "Content-Security-Policy",
                        "frame-ancestors 'none'")
                .forEach(exchange.getResponseHeaders()::set);
        byte[] body = response.body.getBytes(UTF_8);
        boolean hasBody = !exchange.getRequestMethod().equals("HEAD");
        exchange.sendResponseHeaders(response.status, hasBody ? body.length : -1);
        if (hasBody) {
            exchange.getResponseBody().write(body);
        }
    }
}
