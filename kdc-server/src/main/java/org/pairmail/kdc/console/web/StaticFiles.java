package org.pairmail.kdc.console.web;

import static java.util.Objects.requireNonNull;

import java.io.InputStream;
import java.util.Map;

/** The style sheet, the script and the icon. The console loads nothing else. */
public final class StaticFiles {
    private StaticFiles() {}

    public static void addTo(Pages pages) {
        Map.of(
                        "console.css",
                        "text/css; charset=utf-8",
                        "console.js",
                        "text/javascript; charset=utf-8",
                        "icon.svg",
                        "image/svg+xml")
                .forEach((name, type) -> pages.openGet("/" + name, request -> {
                    try (InputStream in = requireNonNull(StaticFiles.class.getResourceAsStream(name))) {
                        return Response.of(type, in.readAllBytes());
                    }
                }));
    }
}
