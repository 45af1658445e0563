package org.pairmail.kdc.console.web;

import io.javalin.http.Context;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pairmail.support.Tokens;

/**
 * The secret start of a session's paths. Browsers send a host's cookies to all its ports, and any program can listen on
 * localhost. So there, a session's cookie is only for a path that no other server can guess.
 */
final class SessionPath {
    private static final int SECRET_BYTES = 16;
    private static final Pattern START = Pattern.compile("^/s/[0-9a-f]{32}(?=/)");
    private static final String ATTRIBUTE = SessionPath.class.getName();

    private SessionPath() {}

    static String random() {
        return "/s/" + Tokens.random(SECRET_BYTES);
    }

    /** Empty if the path has none. */
    static String in(String path) {
        Matcher found = START.matcher(path);
        return found.find() ? found.group() : "";
    }

    /** The request's path, as routes are registered. */
    static String routeOf(Context context) {
        return context.path().substring(in(context.path()).length());
    }

    /** What the answer's links and cookies are under. Empty without a session. */
    static String of(Context context) {
        return Objects.requireNonNullElse(context.attribute(ATTRIBUTE), "");
    }

    static void set(Context context, String path) {
        context.attribute(ATTRIBUTE, path);
    }
}
