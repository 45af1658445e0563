package org.pairmail.kdc.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.Refusal;
import org.pairmail.kdc.RequestGuard;
import org.pairmail.kdc.ScimSetup;
import org.pairmail.kdc.scim.ScimApi;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Carries SCIM over HTTPS. Its work has a queue of its own, so that an import takes no place from a device. */
final class ScimRoutes {
    private static final int MAX_BODY_BYTES = 1 << 20;
    private static final int WORKING = 2;
    private static final int WAITING = 64;

    private final Kdc kdc;
    private final RequestGuard guard;
    private final WorkQueue everyones;
    private final WorkQueue own = new WorkQueue(WORKING, WAITING);
    private final Consumer<Failure> problems;

    ScimRoutes(Kdc kdc, RequestGuard guard, WorkQueue everyones, Consumer<Failure> problems) {
        this.kdc = kdc;
        this.guard = guard;
        this.everyones = everyones;
        this.problems = problems;
    }

    void addTo(RoutesConfig config) {
        try {
            ScimApi.completeIndex(kdc);
        } catch (IOException e) {
            problems.accept(Failure.of(e));
        }
        for (HandlerType method :
                List.of(HandlerType.GET, HandlerType.POST, HandlerType.PUT, HandlerType.PATCH, HandlerType.DELETE)) {
            config.addHttpHandler(method, ScimApi.ROOT, this::serve);
            config.addHttpHandler(method, ScimApi.ROOT + "/*", this::serve);
        }
    }

    private void serve(Context context) {
        ScimApi.Reply reply;
        try {
            reply = answer(context);
        } catch (Refusal refusal) {
            reply = refuse(context, refusal);
        } catch (Exception e) {
            Failure failure = Failure.of(e);
            problems.accept(failure);
            reply = refuse(
                    context,
                    failure.code() == ErrorCode.DATABASE_ERROR
                            ? Refusal.busy()
                            : new Refusal(Refusal.Kind.INTERNAL_ERROR, "see the server's output"));
        }
        context.status(reply.status()).header("Cache-Control", "no-store").contentType("application/scim+json");
        reply.body().ifPresent(body -> context.result(body.toString().getBytes(UTF_8)));
        if (reply.status() == 201) {
            reply.location().ifPresent(location -> context.header("Location", location));
        }
    }

    private ScimApi.Reply answer(Context context) throws Exception {
        String source = new ApiRequest(context).source;
        String token = Objects.requireNonNullElse(context.header("Authorization"), "")
                .replaceFirst("^(?i:Bearer) +", "")
                .strip();
        // The token comes first, since strangers may share the provider's address, or that of a proxy.
        everyones.run(() -> {
            try {
                return kdc.database.read(transaction -> ScimSetup.authenticate(transaction, token, source));
            } catch (Refusal refusal) {
                guard.checkNotPaused(source);
                throw guard.record(source, refusal);
            }
        });
        Map<String, String> query = new HashMap<>();
        context.queryParamMap().forEach((name, values) -> query.put(name, String.join(",", values)));
        String path = context.path();
        String url = context.url();
        ScimApi api = new ScimApi(kdc, token, source, url.substring(0, url.length() - path.length()) + ScimApi.ROOT);
        byte[] body = bodyOf(context);
        return own.run(() -> api.answer(context.method().name(), path.substring(ScimApi.ROOT.length()), query, body));
    }

    private static byte[] bodyOf(Context context) throws Refusal {
        byte[] body;
        try {
            body = context.req().getInputStream().readNBytes(MAX_BODY_BYTES + 1);
        } catch (IOException e) {
            throw new Refusal(Refusal.Kind.BAD_REQUEST, "the request's body is cut short");
        }
        if (body.length > MAX_BODY_BYTES) {
            throw new Refusal(
                    Refusal.Kind.TOO_LARGE, "a request has at most 1 MiB; add a large group's members in several");
        }
        return body;
    }

    private static ScimApi.Reply refuse(Context context, Refusal refusal) {
        if (!refusal.retryAfter.isZero()) {
            context.header(
                    "Retry-After",
                    Long.toString(refusal.retryAfter.plusNanos(999_999_999).toSeconds()));
        }
        boolean unauthorised = refusal.kind == Refusal.Kind.REFUSED;
        if (unauthorised) {
            context.header("WWW-Authenticate", "Bearer");
        }
        return ScimApi.Reply.error(unauthorised ? 401 : refusal.kind.status, "", String.valueOf(refusal.getMessage()));
    }
}
