package org.pairmail.kdc.console.web;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;

/** What a handler answers. Pages come from {@link Request#page}. */
public final class Response {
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
}
