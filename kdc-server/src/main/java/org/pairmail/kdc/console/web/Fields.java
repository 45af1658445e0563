package org.pairmail.kdc.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.eclipse.jetty.http.MultiPart;
import org.eclipse.jetty.http.MultiPartConfig;
import org.eclipse.jetty.http.MultiPartFormData;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.Attributes;
import org.eclipse.jetty.util.UrlEncoded;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** What a request brings in its query and its body. */
record Fields(Map<String, List<String>> values, Map<String, Request.Upload> files) {
    private static final int MAX_FIELDS = 1000;

    static Fields ofQuery(String query) throws Failure {
        Fields fields = new Fields(new LinkedHashMap<>(), new HashMap<>());
        fields.decode(query);
        return fields;
    }

    /** Nothing goes to a temporary file. */
    void addBody(InputStream in, String type, int maxBytes) throws IOException {
        byte[] body = in.readNBytes(maxBytes + 1);
        if (body.length > maxBytes) {
            throw new Failure(
                    ErrorCode.TOO_LARGE,
                    "this form takes at most "
                            + (maxBytes < 1 << 20 ? maxBytes / 1024 + " KiB" : (maxBytes >> 20) + " MiB")
                            + "; nothing was changed");
        }
        if (type.startsWith("multipart/form-data")) {
            addParts(body, type);
        } else {
            decode(new String(body, UTF_8));
        }
    }

    private void decode(String encoded) throws Failure {
        try {
            if (encoded.chars().filter(letter -> letter == '&').count() >= MAX_FIELDS) {
                throw new Failure(ErrorCode.TOO_LARGE, "a form has a limit of " + MAX_FIELDS + " fields");
            }
            UrlEncoded.decodeTo(encoded, this::add, UTF_8);
        } catch (RuntimeException e) {
            throw new Failure(ErrorCode.BAD_REQUEST, "the fields are not URL-encoded UTF-8", e);
        }
    }

    private void addParts(byte[] body, String type) throws IOException {
        MultiPartConfig inMemory = new MultiPartConfig.Builder()
                .maxParts(MAX_FIELDS)
                .maxSize(body.length)
                .maxPartSize(body.length)
                .maxMemoryPartSize(body.length)
                .build();
        try (MultiPartFormData.Parts parts = MultiPartFormData.getParts(
                Content.Source.from(ByteBuffer.wrap(body)), new Attributes.Mapped(), type, inMemory)) {
            for (MultiPart.Part part : parts) {
                if (part.getFileName() == null) {
                    add(String.valueOf(part.getName()), part.getContentAsString(UTF_8));
                } else if (!part.getFileName().isEmpty()) {
                    byte[] content = Content.Source.asInputStream(part.getContentSource())
                            .readAllBytes();
                    files.put(part.getName(), new Request.Upload(part.getFileName(), content));
                }
            }
        } catch (RuntimeException e) {
            throw new Failure(ErrorCode.BAD_REQUEST, "the upload is cut short, or is not a form", e);
        }
    }

    /** PostgreSQL takes no NUL in a text. */
    private void add(String name, String value) {
        values.computeIfAbsent(name, unused -> new ArrayList<>()).add(value.replace('\0', '\uFFFD'));
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    String first(String name) {
        return all(name).stream().findFirst().orElse("");
    }
}
