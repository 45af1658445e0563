package org.pairmail.kdc.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.regex.Pattern;

/** What a handler answers. Pages come from {@link Request#page}. */
public final class Response {
    /** In text and in values, quotation marks are escaped, so only an attribute matches. */
    private static final Pattern OWN_URL = Pattern.compile("( (?:href|action|data-passkey)=\")/");

    final int status;
    final Map<String, String> headers;
    final Body body;

    /** Writes a response's bytes. */
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    private Response(int status, Map<String, String> headers, Body body) {
        this.status = status;
        this.headers = headers;
        this.body = body;
    }

    public static Response of(String type, byte[] content) {
        return new Response(200, Map.of("Content-Type", type), out -> out.write(content));
    }

    /** The content security policy lets no form lead to another site, so only a GET can redirect there. */
    public static Response redirect(String url) {
        return new Response(303, Map.of("Location", url), out -> {});
    }

    /** A file to save. If {@code body} fails once it has begun, the browser sees a broken download. */
    public static Response download(String fileName, String type, Body body) {
        String name = fileName.replaceAll("[^A-Za-z0-9@._-]", "_");
        return new Response(
                200,
                Map.of("Content-Type", type, "Content-Disposition", "attachment; filename=\"" + name + "\""),
                body);
    }

    public Response withStatus(int other) {
        return new Response(other, headers, body);
    }

    /** With its own links, forms and redirect moved under a {@link SessionPath}. */
    Response under(String path) {
        String location = headers.getOrDefault("Location", "");
        if (location.startsWith("/") && SessionPath.in(location).isEmpty()) {
            return redirect(path + location);
        }
        if (path.isEmpty() || !Layout.TYPE.equals(headers.get("Content-Type"))) {
            return this;
        }
        return new Response(status, headers, out -> {
            ByteArrayOutputStream page = new ByteArrayOutputStream();
            body.writeTo(page);
            out.write(OWN_URL.matcher(page.toString(UTF_8))
                    .replaceAll("$1" + path + "/")
                    .getBytes(UTF_8));
        });
    }
}
