package org.pairmail.kdc.console.web;

import io.javalin.http.Context;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.pairmail.kdc.ConsoleSessions;
import org.pairmail.kdc.Refusal;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** Takes each request through the checks of its host, origin, session, role and CSRF token, and then to its handler. */
public final class Dispatcher {
    public static final String SIGN_IN = "/sign-in";

    private static final Map<String, String> HEADERS = Map.of(
            "Content-Security-Policy",
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self';"
                    + " form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
            "X-Content-Type-Options",
            "nosniff",
            // With no-referrer, browsers would send forms with the origin "null".
            "Referrer-Policy",
            "same-origin",
            "Cross-Origin-Opener-Policy",
            "same-origin",
            "Cross-Origin-Resource-Policy",
            "same-origin",
            "Cache-Control",
            "no-store");

    private final Site site;
    private final Pages pages;

    public Dispatcher(Site site, Pages pages) {
        this.site = site;
        this.pages = pages;
    }

    public void handle(Context context) throws IOException {
        Response response;
        try {
            response = answer(context);
        } catch (IOException | RuntimeException e) {
            response = bare(e);
        }
        try {
            send(context, response.under(SessionPath.of(context)));
        } catch (IOException | RuntimeException e) {
            if (context.res().isCommitted()) {
                // Ending it properly would pass half a download off as a whole one.
                ServletContextRequest.getServletContextRequest(context.req())
                        .getServletChannel()
                        .abort(e);
            } else {
                context.res().reset();
                send(context, bare(e).under(SessionPath.of(context)));
            }
        }
    }

    private static void send(Context context, Response response) throws IOException {
        HEADERS.forEach(context::header);
        response.headers.forEach(context::header);
        context.status(response.status);
        response.body.writeTo(context.res().getOutputStream());
    }

    private Response answer(Context context) throws IOException {
        boolean post = context.method().name().equals("POST");
        // Another site's name that resolves to this machine must get nothing.
        if (!site.url().getRawAuthority().equalsIgnoreCase(context.header("Host"))) {
            return Layout.bare(
                            "Wrong address",
                            new Failure(ErrorCode.BAD_URL, "this console answers only at " + site.url()))
                    .withStatus(421);
        }
        if (post && !site.url().toString().equals(context.header("Origin"))) {
            throw new Failure(ErrorCode.REFUSED, "this form was not sent from the console; nothing was changed");
        }
        Optional<ConsoleSessions.Session> session = Request.sessionOf(site, context);
        if (session.isPresent()) {
            SessionPath.set(context, SessionPath.in(context.path()));
        }
        Optional<Pages.Route> found = pages.find(post ? "POST" : "GET", SessionPath.routeOf(context));
        if (session.isEmpty()
                && found.filter(route -> route.permission().isEmpty()).isEmpty()) {
            return Response.redirect(post ? SIGN_IN + "?ended=yes" : SIGN_IN);
        }
        String query = Objects.requireNonNullElse(context.queryString(), "");
        Fields fields = Fields.ofQuery(query);
        if (found.isEmpty()) {
            return new Request(site, pages, context, fields, session, SessionPath.routeOf(context), Optional.empty())
                    .page(
                            "Page not found",
                            Html.lead("The console has no page at this address."),
                            Html.actions(Html.linkButton("Go to the overview", "/")))
                    .withStatus(404);
        }
        if (post) {
            fields.addBody(
                    context.bodyInputStream(),
                    String.valueOf(context.contentType()),
                    found.get().maxBytes());
        }
        String here = post
                ? ownPage(fields.first(Request.FROM))
                : SessionPath.routeOf(context) + (query.isEmpty() ? "" : "?" + query);
        return run(found.get(), context, new Request(site, pages, context, fields, session, here, Optional.empty()));
    }

    private Response run(Pages.Route route, Context context, Request request) throws IOException {
        boolean post = route.method().equals("POST");
        try {
            if (route.permission().isPresent()) {
                if (post) {
                    request.session.orElseThrow().checkCsrfToken(request.field(Request.CSRF));
                }
                checkRole(route, request);
            }
            return route.handler().handle(request);
        } catch (IOException | RuntimeException e) {
            Failure failure = noted(e);
            Optional<Response> again = post ? formAgain(context, request, route, failure) : Optional.empty();
            return (again.isPresent() ? again.get() : request.page(titleOf(failure), Html.error(failure)))
                    .withStatus(statusOf(failure));
        }
    }

    private void checkRole(Pages.Route route, Request request) throws IOException {
        if (!request.may(route.permission().orElseThrow())) {
            if (route.method().equals("POST")) {
                new ConsoleSessions(site.kdc())
                        .noteRefusal(request.administration().actor, "its role does not allow " + route.path());
            }
            throw new Failure(
                    ErrorCode.FORBIDDEN,
                    "your role, " + request.administrator().role().title.toLowerCase(Locale.ROOT)
                            + ", does not allow this; ask an owner");
        }
    }

    /** The page that the form stood on, if that can still be shown. */
    private Optional<Response> formAgain(Context context, Request sent, Pages.Route route, Failure failure) {
        String[] from = (sent.here + "?").split("\\?", -1);
        Pages.Route page = pages.find("GET", from[0]).orElseThrow();
        if (!sent.isChecked(Request.FROM) || !page.permission().map(sent::may).orElse(true)) {
            return Optional.empty();
        }
        try {
            Request again = new Request(
                    site,
                    pages,
                    context,
                    Fields.ofQuery(from[1]),
                    sent.session,
                    sent.here,
                    Optional.of(new Request.Rejection(route.path(), sent.fields, failure)));
            return Optional.of(page.handler().handle(again))
                    .filter(response -> Layout.TYPE.equals(response.headers.get("Content-Type")));
        } catch (IOException gone) {
            return Optional.empty();
        }
    }

    private String ownPage(String url) {
        return pages.find("GET", url.split("\\?", 2)[0]).isPresent() ? url : "/";
    }

    private Response bare(Exception thrown) {
        Failure failure = noted(thrown);
        return Layout.bare(titleOf(failure), failure).withStatus(statusOf(failure));
    }

    private Failure noted(Exception thrown) {
        Failure failure = thrown instanceof Refusal refusal
                ? new Failure(
                        ErrorCode.printedAs(refusal.kind.code()).orElse(ErrorCode.REFUSED),
                        String.valueOf(refusal.getMessage()))
                : Failure.of(thrown);
        if (statusOf(failure) == 500) {
            site.problems().accept(failure);
        }
        return failure;
    }

    private static String titleOf(Failure failure) {
        return switch (statusOf(failure)) {
            case 403 -> "Not allowed";
            case 404 -> "Not found";
            default -> "That did not work";
        };
    }

    private static int statusOf(Failure failure) {
        return switch (failure.code()) {
            case REFUSED, FORBIDDEN -> 403;
            case UNKNOWN_ADDRESS, UNKNOWN_DEVICE -> 404;
            case TOO_LARGE -> 413;
            case RATE_LIMITED -> 429;
            case INTERNAL_ERROR, DATABASE_ERROR, DISK_FULL, OUT_OF_MEMORY, FORGED_ROW -> 500;
            case NOT_CAUGHT_UP, BUSY -> 503;
            default -> 400;
        };
    }
}
