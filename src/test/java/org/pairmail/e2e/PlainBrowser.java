package org.pairmail.e2e;

import java.io.IOException;
import java.net.Proxy;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.jsoup.Connection;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;

/** Follows links and redirects, and sends forms. As browsers do on loopback, it gives even Secure cookies to plain HTTP. */
final class PlainBrowser {
    private final Map<String, String> cookies = new HashMap<>();

    private final Map<String, String> paths = new HashMap<>();
    private String consoleOrigin = "";
    private String sessionPath = "";

    /** A page of the console is opened within the session, if there is one. */
    Document open(Object url) throws IOException {
        String typed = url.toString();
        return go(
                !sessionPath.isEmpty() && typed.startsWith(consoleOrigin + "/")
                        ? consoleOrigin + sessionPath + typed.substring(consoleOrigin.length())
                        : typed);
    }

    private Document go(Object url) throws IOException {
        return send(Jsoup.connect(url.toString()));
    }

    Document follow(Document page, String link) throws IOException {
        return go(page.expectFirst("a:containsOwn(" + link + ")").absUrl("href"));
    }

    /** {@code typed} has names and values in turn. */
    Document submit(Document page, String button, String... typed) throws IOException {
        FormElement form = page.expectForm("form:has(button:contains(" + button + "))");
        Map<String, String> fields = new HashMap<>();
        form.formData().forEach(field -> fields.put(field.key(), field.value()));
        for (int i = 0; i < typed.length; i += 2) {
            fields.put(typed[i], typed[i + 1]);
        }
        URI from = URI.create(page.location());
        return send(Jsoup.connect(form.absUrl("action"))
                .method(Connection.Method.POST)
                .header("Origin", from.getScheme() + "://" + from.getAuthority())
                .data(fields));
    }

    /** Where the page would send the browser next. */
    String redirectFrom(Object url) throws IOException {
        return exchange(Jsoup.connect(url.toString())).header("Location");
    }

    private Document send(Connection request) throws IOException {
        Connection.Response response = exchange(request);
        return response.hasHeader("Location")
                ? go(URI.create(response.url().toString()).resolve(response.header("Location")))
                : response.parse();
    }

    private Connection.Response exchange(Connection request) throws IOException {
        Connection.Response response = request.proxy(Proxy.NO_PROXY)
                .timeout(120_000)
                .cookies(cookiesFor(request.request().url().getPath()))
                .followRedirects(false)
                .ignoreHttpErrors(true)
                .ignoreContentType(true)
                .execute();
        cookies.putAll(response.cookies());
        for (String cookie : response.headers("Set-Cookie")) {
            if (cookie.contains("pairmail-")) {
                String path = cookie.replaceFirst(".*; Path=([^;]*)/;.*", "$1");
                paths.put(cookie.substring(0, cookie.indexOf('=')), path);
                if (cookie.contains("pairmail-session")) {
                    consoleOrigin = response.url().getProtocol() + "://"
                            + response.url().getAuthority();
                    sessionPath = path;
                }
            }
        }
        return response;
    }

    private Map<String, String> cookiesFor(String path) {
        Map<String, String> sent = new HashMap<>(cookies);
        sent.keySet().removeIf(name -> !path.startsWith(paths.getOrDefault(name, "")));
        return sent;
    }
}
