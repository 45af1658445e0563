package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.FormElement;

/** Uses the console as a browser without scripts would. It follows the console's own redirects, and no others. */
public final class ConsoleClient {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final String BOUNDARY = "a-boundary-for-tests";

    public final Map<String, String> cookies = new HashMap<>();

    private final URI origin;

    public ConsoleClient(URI origin) {
        this.origin = origin;
    }

    /** What came back. */
    public final class Page {
        public final HttpResponse<byte[]> response;
        public final Document html;

        private Page(HttpResponse<byte[]> response) {
            this.response = response;
            html = Jsoup.parse(body());
        }

        public int status() {
            return response.statusCode();
        }

        /** Where the redirects ended, without the session's own path. */
        public String path() {
            return response.uri().getPath().replaceFirst("^/s/[0-9a-f]+", "");
        }

        public String body() {
            return new String(response.body(), UTF_8);
        }

        /** Without the menu. */
        public String text() {
            return html.select("main").text();
        }

        /** Empty if it shows none. */
        public String error() {
            return html.select("[role=alert]").text();
        }

        public Page follow(String link) throws IOException {
            return get(html.select("a").stream()
                    .filter(each -> each.text().equals(link))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no link " + link + " in: " + text()))
                    .attr("href"));
        }

        /** Sends the first form with that button. {@code typed} has names and values in turn. */
        public Page submit(String button, String... typed) throws IOException {
            FormElement form = formWith(button);
            String encoded = encode(filled(form, typed));
            return form.attr("method").equals("post")
                    ? send(form.attr("action"), "application/x-www-form-urlencoded", encoded.getBytes(UTF_8))
                    : get(form.attr("action") + "?" + encoded);
        }

        /** The same, with a file for the form's file field. */
        public Page upload(String button, String fileName, byte[] content, String... typed) throws IOException {
            FormElement form = formWith(button);
            String field = form.select("input[type=file]").attr("name");
            String start = "--" + BOUNDARY + "\r\nContent-Disposition: form-data; name=\"";
            ByteArrayOutputStream body = new ByteArrayOutputStream();
            for (Map.Entry<String, String> value : filled(form, typed)) {
                if (!value.getKey().equals(field)) {
                    body.write((start + value.getKey() + "\"\r\n\r\n" + value.getValue() + "\r\n").getBytes(UTF_8));
                }
            }
            body.write((start + field + "\"; filename=\"" + fileName + "\"\r\n\r\n").getBytes(UTF_8));
            body.write(content);
            body.write(("\r\n--" + BOUNDARY + "--\r\n").getBytes(UTF_8));
            return send(form.attr("action"), "multipart/form-data; boundary=" + BOUNDARY, body.toByteArray());
        }

        private FormElement formWith(String button) {
            return html.forms().stream()
                    .filter(form -> form.select("button").eachText().contains(button))
                    .findFirst()
                    .orElseThrow(() -> new AssertionError("no button " + button + " in: " + text()));
        }
    }

    public Page get(String path) throws IOException {
        return send(HttpRequest.newBuilder(origin.resolve(path)));
    }

    /** With the session's CSRF token, whether or not a page offers such a form. */
    public Page post(String path, String... fields) throws IOException {
        List<Map.Entry<String, String>> all = new ArrayList<>(pairs(fields));
        all.add(Map.entry(
                "_csrf", get("/no-such-page").html.select("[name=_csrf]").val()));
        return send(path, "application/x-www-form-urlencoded", encode(all).getBytes(UTF_8));
    }

    private Page send(String path, String type, byte[] body) throws IOException {
        return send(HttpRequest.newBuilder(origin.resolve(path))
                .header("Origin", origin.toString())
                .header("Content-Type", type)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body)));
    }

    /** With the cookies, and nothing else added. */
    public Page send(HttpRequest.Builder request) throws IOException {
        cookies.forEach((name, value) -> request.header("Cookie", name + "=" + value));
        HttpResponse<byte[]> response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        for (String cookie : response.headers().allValues("Set-Cookie")) {
            String[] parts = cookie.split("[=;]", -1);
            cookies.put(parts[0], parts[1]);
        }
        Optional<String> next = response.headers().firstValue("Location").filter(url -> url.startsWith("/"));
        return next.isPresent() ? get(next.get()) : new Page(response);
    }

    private static List<Map.Entry<String, String>> filled(FormElement form, String... typed) {
        List<Map.Entry<String, String>> fields = new ArrayList<>(pairs(typed));
        form.formData().stream()
                .filter(field ->
                        pairs(typed).stream().noneMatch(pair -> pair.getKey().equals(field.key())))
                .forEach(field -> fields.add(Map.entry(field.key(), field.value())));
        return fields;
    }

    private static List<Map.Entry<String, String>> pairs(String... fields) {
        return IntStream.range(0, fields.length / 2)
                .mapToObj(i -> Map.entry(fields[2 * i], fields[2 * i + 1]))
                .toList();
    }

    private static String encode(List<Map.Entry<String, String>> fields) {
        return fields.stream()
                .map(field -> field.getKey() + "=" + URLEncoder.encode(field.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
    }
}
