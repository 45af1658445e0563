package org.pairmail.kdc.console.web;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;

import io.javalin.http.Context;
import j2html.tags.DomContent;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.pairmail.core.Address;
import org.pairmail.kdc.Administration;
import org.pairmail.kdc.ConsoleSessions;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.serving.ServerOptions;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** One request, with who made it, and the ways to answer it. */
public final class Request {
    static final String CSRF = "_csrf";
    /** The page that a form stood on. */
    static final String FROM = "_from";

    private static final String CONFIRMED = "_confirmed";
    private static final String SESSION_COOKIE = "session";

    public final Site site;
    public final Kdc kdc;
    /** The network address, as limits and the audit log know it. */
    public final String source;

    final Pages pages;
    final Fields fields;
    final Optional<ConsoleSessions.Session> session;
    final Optional<Rejection> rejection;
    /** The path and query of this page, or for a POST, of the page that it came from. */
    final String here;

    /** Gives each field on a page its own id. */
    int fieldsMade;

    private final Context context;

    /** A file from a form. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Upload(String name, byte[] content) {}

    /** A form that is shown again, with why. */
    record Rejection(String action, Fields typed, Failure failure) {}

    Request(
            Site site,
            Pages pages,
            Context context,
            Fields fields,
            Optional<ConsoleSessions.Session> session,
            String here,
            Optional<Rejection> rejection) {
        this.site = site;
        this.pages = pages;
        this.context = context;
        this.fields = fields;
        this.session = session;
        this.here = here;
        this.rejection = rejection;
        kdc = site.kdc();
        source = ServerOptions.sourceOf(peerOf(context));
    }

    private static InetAddress peerOf(Context context) {
        return ((InetSocketAddress) ServletContextRequest.getServletContextRequest(context.req())
                        .getConnectionMetaData()
                        .getRemoteSocketAddress())
                .getAddress();
    }

    static Optional<ConsoleSessions.Session> sessionOf(Site site, Context context) throws IOException {
        String secret = context.cookie(site.cookieName(SESSION_COOKIE));
        return secret == null ? Optional.empty() : new ConsoleSessions(site.kdc()).find(secret);
    }

    /** Only an open route can be without one. */
    public Optional<ConsoleSessions.Session> session() {
        return session;
    }

    public AdministratorRow administrator() {
        return session.orElseThrow().account();
    }

    /** It acts under the administrator's name and role. */
    public Administration administration() {
        return new Administration(
                kdc, administrator().actor(source), administrator().role());
    }

    public boolean may(Permission permission) {
        return session.isPresent() && permission.isGivenTo(administrator().role());
    }

    /** For an act that a browser left open, or a stolen cookie, should not be enough for. */
    public void requireRecentSignIn() throws Failure {
        session.orElseThrow().requireRecent(kdc.clock.instant());
    }

    /** Of the query or the form, without white space at its ends. Empty if there is none. */
    public String field(String name) {
        return fields.first(name).strip();
    }

    /** For a name that several check boxes share. */
    public List<String> fields(String name) {
        return fields.all(name);
    }

    public boolean isChecked(String name) {
        return !field(name).isEmpty();
    }

    public Address address(String name) throws IOException {
        if (field(name).isEmpty()) {
            throw new Failure(ErrorCode.BAD_ADDRESS, "the address is missing; write it as ida@example.org");
        }
        return Address.parse(field(name));
    }

    /** {@code what} names the field in the error. */
    public long number(String name, String what, long least, long most) throws Failure {
        String typed = field(name);
        if (!typed.matches("[0-9]{1,18}") || Long.parseLong(typed) < least || Long.parseLong(typed) > most) {
            throw new Failure(ErrorCode.BAD_REQUEST, what + " must be a number from " + least + " to " + most);
        }
        return Long.parseLong(typed);
    }

    public Optional<Upload> upload(String name) {
        return Optional.ofNullable(fields.files().get(name));
    }

    /** A page in the console's layout, with {@code title} as its heading. */
    public Response page(String title, DomContent... content) throws IOException {
        String notice = session.map(ConsoleSessions.Session::notice).orElse("");
        if (!notice.isEmpty()) {
            new ConsoleSessions(kdc).setNotice(session.orElseThrow(), "");
        }
        return Layout.page(this, session.isPresent(), title, notice, content);
    }

    /** A page without the menu, for signing in. */
    public Response entrance(String title, DomContent... content) throws IOException {
        return Layout.page(this, false, title, "", content);
    }

    /** After an act: goes to {@code url}, where {@code notice} says what was done. It must hold no secret. */
    public Response done(String url, String notice) throws IOException {
        new ConsoleSessions(kdc).setNotice(session.orElseThrow(), notice);
        return Response.redirect(url);
    }

    /** A form that is posted to {@code action}. */
    public Form form(String action) {
        return new Form(this, action, true);
    }

    /** A search or a filter, which loads {@code path} again and shows the values that this request has. */
    public Form filter(String path) {
        return new Form(this, path, false);
    }

    /** Whether this POST comes from the page of {@link #confirm}. */
    public boolean isConfirmed() {
        return isChecked(CONFIRMED);
    }

    /** Says what will follow, and asks. Its button sends this request's fields again. */
    public Response confirm(String question, String button, DomContent... consequences) throws IOException {
        Form again = form(SessionPath.routeOf(context)).hidden(CONFIRMED, "yes");
        fields.values().forEach((name, values) -> {
            if (!name.startsWith("_")) {
                values.forEach(value -> again.hidden(name, value));
            }
        });
        return page(
                question,
                div(each(consequences), again.cancel(here).danger(button)).withClass("card confirm"));
    }

    /** Gives the browser a session that has just begun, in place of any that it had. */
    public void signIn(String secret) throws IOException {
        if (session.isPresent()) {
            new ConsoleSessions(kdc).discard(session.get());
        }
        SessionPath.set(context, site.isOnLocalhost() ? SessionPath.random() : "");
        setCookie(SESSION_COOKIE, secret, ConsoleSessions.LONGEST);
    }

    public void signOut() throws IOException {
        new ConsoleSessions(kdc).end(session.orElseThrow(), source);
        setCookie(SESSION_COOKIE, "", Duration.ZERO);
        SessionPath.set(context, "");
    }

    /** What this session's paths begin with. It may be empty. No other site may learn it. */
    public String sessionPath() {
        return SessionPath.of(context);
    }

    /** Empty if the browser has none. */
    public String cookie(String purpose) {
        return Objects.requireNonNullElse(context.cookie(site.cookieName(purpose)), "");
    }

    /** No script can read it. {@code value} is hexadecimal or base64url. */
    public void setCookie(String purpose, String value, Duration lasting) {
        context.res()
                .addHeader(
                        "Set-Cookie",
                        site.cookieName(purpose) + "=" + value + "; Path=" + sessionPath() + "/; Max-Age="
                                + lasting.toSeconds() + "; HttpOnly; SameSite=Lax"
                                + (site.isHttps() ? "; Secure" : ""));
    }
}
