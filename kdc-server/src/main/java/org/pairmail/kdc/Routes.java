package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.pairmail.core.Outcome;
import org.pairmail.core.PairmailException;
import org.pairmail.core.internal.support.Failure;

/** The HTTPS interface, as docs/kdc.md describes it. */
final class Routes {
    private static final int MAX_REQUEST_BYTES = 64 << 10;
    private static final String BAD_REQUEST = "bad-request";
    private static final Pattern BEARER = Pattern.compile("(?i:Bearer) ([0-9a-f]{64})");
    private static final Pattern PERIOD = Pattern.compile("[0-9]{1,10}");
    private static final Map<String, HttpStatus> STATUS_OF_REFUSAL = Map.of(
            BAD_REQUEST,
            HttpStatus.BAD_REQUEST,
            KeyIssuer.REFUSED,
            HttpStatus.FORBIDDEN,
            Outcome.OUTSIDE_REALM.code(),
            HttpStatus.FORBIDDEN,
            KeyIssuer.NO_SUCH_PERIOD,
            HttpStatus.CONFLICT,
            Outcome.TOO_LARGE.code(),
            HttpStatus.CONTENT_TOO_LARGE);

    private final KeyIssuer issuer;

    Routes(KeyIssuer issuer) {
        this.issuer = issuer;
    }

    void addTo(RoutesConfig routes) {
        routes.post(
                "/v1/enrol",
                context -> reply(
                        context,
                        issuer.enrol(body(context), credential(context)).exportSecret()));
        routes.get(
                "/v1/keys/{period}",
                context -> reply(
                        context,
                        issuer.keyFor(credential(context), period(context)).exportSecret()));
        routes.exception(Exception.class, Routes::refuse);
    }

    private static String body(Context context) throws IOException {
        byte[] body = context.bodyInputStream().readNBytes(MAX_REQUEST_BYTES + 1);
        if (body.length > MAX_REQUEST_BYTES) {
            throw new PairmailException(Outcome.TOO_LARGE, "a request has a limit of 64 KiB");
        }
        return new String(body, UTF_8).strip();
    }

    private static String credential(Context context) throws Failure {
        Matcher bearer = BEARER.matcher(Objects.requireNonNullElse(context.header("Authorization"), ""));
        if (!bearer.matches()) {
            throw new Failure(BAD_REQUEST, "the request needs a bearer credential of 64 hexadecimal digits");
        }
        return bearer.group(1);
    }

    private static long period(Context context) throws Failure {
        String period = context.pathParam("period");
        if (!PERIOD.matcher(period).matches()) {
            throw new Failure(BAD_REQUEST, "the period is not a number");
        }
        return Long.parseLong(period);
    }

    private static void refuse(Exception thrown, Context context) {
        Failure failure = Failure.of(thrown);
        HttpStatus status = STATUS_OF_REFUSAL.get(failure.code());
        if (status == null) {
            System.err.println("pairmail: " + failure.code() + ": " + failure.getMessage());
            reply(context.status(HttpStatus.INTERNAL_SERVER_ERROR), "internal-error: see the server's output\n");
        } else {
            reply(context.status(status), failure.code() + ": " + failure.getMessage() + "\n");
        }
    }

    private static void reply(Context context, String text) {
        context.header("Cache-Control", "no-store")
                .contentType("text/plain; charset=utf-8")
                .result(text.getBytes(UTF_8));
    }
}
