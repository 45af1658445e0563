package org.pairmail.kdc.http;

import static j2html.TagCreator.a;
import static j2html.TagCreator.b;
import static j2html.TagCreator.body;
import static j2html.TagCreator.code;
import static j2html.TagCreator.document;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.h2;
import static j2html.TagCreator.head;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.ol;
import static j2html.TagCreator.p;
import static j2html.TagCreator.rawHtml;
import static j2html.TagCreator.style;
import static j2html.TagCreator.text;
import static j2html.TagCreator.title;
import static j2html.TagCreator.ul;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import j2html.tags.DomContent;
import java.io.IOException;
import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.pairmail.core.Realm;
import org.pairmail.core.io.Primitives;
import org.pairmail.core.split.Roster;
import org.pairmail.kdc.Kdc;
import org.pairmail.kdc.Outsiders;
import org.pairmail.kdc.SelfService;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.Failure;

/** The page to which the note around a sealed mail links. It is the same for everyone, and has no form and no script. */
final class StartPage {
    private static final String STYLE = """
            :root { color-scheme: light dark; }
            body { font: 1.05rem/1.55 system-ui, sans-serif; margin: 0; }
            main { max-width: 40rem; margin: 0 auto; padding: 2rem 1.25rem; }
            h1 { font-size: 1.7rem; line-height: 1.25; }
            h2 { font-size: 1.2rem; margin: 2rem 0 .5rem; }
            li { margin: .35rem 0; }
            code { background: #8882; border-radius: 4px; padding: .1rem .35rem; overflow-wrap: anywhere; user-select: all; }
            .get { display: inline-block; background: #0b5cc4; color: #fff; border-radius: 6px; padding: .55rem 1.1rem;
                   margin-right: .75rem; font-weight: 600; text-decoration: none; }
            .note { border-left: 4px solid #0b5cc4; background: #8881; padding: .75rem 1rem; }
            """;
    private static final String POLICY =
            "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';" + " style-src 'sha256-"
                    + Base64.getEncoder().encodeToString(Primitives.sha256(STYLE.getBytes(UTF_8))) + "'";

    private final Kdc kdc;
    private final Consumer<Failure> problems;
    private String page = "";
    private long pageUntil = System.nanoTime();

    StartPage(Kdc kdc, Consumer<Failure> problems) {
        this.kdc = kdc;
        this.problems = problems;
    }

    void addTo(RoutesConfig config) {
        config.get(Outsiders.START_PAGE, this::serve);
    }

    private void serve(Context context) {
        context.header("Content-Security-Policy", POLICY)
                .header("X-Content-Type-Options", "nosniff")
                .header("Referrer-Policy", "no-referrer")
                .header("Cache-Control", "no-store");
        try {
            context.contentType("text/html; charset=utf-8").result(recent().getBytes(UTF_8));
        } catch (IOException e) {
            problems.accept(Failure.of(e));
            context.status(503).contentType("text/plain").result("This page cannot be shown now. Try again later.\n");
        }
    }

    /** It stands for a second, so that a flood costs the database nothing. */
    private synchronized String recent() throws IOException {
        if (System.nanoTime() - pageUntil >= 0) {
            page = render();
            pageUntil = System.nanoTime() + TimeUnit.SECONDS.toNanos(1);
        }
        return page;
    }

    private String render() throws IOException {
        Realm realm = kdc.realm();
        URI url = kdc.url();
        String domains = String.join(", ", realm.domains());
        return kdc.database.read(transaction -> document(html(
                        head(
                                meta().withCharset("utf-8"),
                                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                                title("How to read your encrypted mail"),
                                style(rawHtml(STYLE))),
                        body(main(
                                h1("How to read your encrypted mail"),
                                p(
                                        "Someone has sent you a mail that is encrypted with Pairmail. You read it in the Pairmail app,"
                                                + " with a key from the key server of " + domains
                                                + ". You set this up once."),
                                p(
                                                b("This page never asks for a password or a code."),
                                                text(" Do not type either into a page that a mail links to."))
                                        .withClass("note"),
                                h2("1. Get the app"),
                                app(Outsiders.stateIn(transaction).appUrl(), domains),
                                h2("2. Get your key"),
                                key(realm, url, transaction),
                                h2("3. Read the mail"),
                                p("The app then asks for your mail account, and signs in at your own mail provider."
                                        + " The mail is in your inbox there, and your replies are encrypted too."))))
                .withLang("en")));
    }

    private static DomContent app(Optional<URI> url, String domains) {
        return url.isEmpty()
                ? p("Ask the sender, or the administrator of " + domains + ", for the Pairmail app.")
                : p(
                        a("Get Pairmail").withHref(url.get().toString()).withClass("get"),
                        text("from " + url.get().getHost()));
    }

    private static DomContent key(Realm realm, URI url, Transaction transaction) {
        boolean selfService = SelfService.isOn(transaction);
        boolean outsiders = Outsiders.isOn(transaction);
        String invitation = "Ask the administrator of " + String.join(", ", realm.domains())
                + " for an invitation, and paste it into the app.";
        String byCode = "Get a code by mail, as below.";
        return each(
                p(
                        b("For an address at " + String.join(" or ", realm.domains()) + ": "),
                        text(
                                SignOnSettings.in(transaction).isPresent()
                                        ? "Type it into the app, or open the link that your administrator has given to"
                                                + " everyone. The app then has you sign in as you do at work."
                                        : selfService ? byCode : invitation)),
                p(b("For any other address: "), text(outsiders ? byCode : invitation)),
                selfService || outsiders ? codeSteps(realm, url) : each());
    }

    private static DomContent codeSteps(Realm realm, URI url) {
        Optional<Roster> roster = Roster.of(realm);
        List<URI> others = roster.stream()
                .flatMap(found -> found.holders().stream())
                .map(holder -> holder.url())
                .filter(other -> !other.equals(url))
                .toList();
        return each(
                ol(
                        li(text("Start the app, and choose "), b("Get a code by mail"), text(".")),
                        li(
                                text("Give the address that the mail was sent to, and this key server: "),
                                code(url.toString())),
                        li("Paste the code that comes by mail into the app, and choose a passphrase for your device.")),
                roster.isEmpty()
                        ? each()
                        : each(
                                p(
                                        "This organisation has several key servers, and you need a code or an invitation from "
                                                + roster.get().threshold() + " of them. The others are:"),
                                ul(each(others, other -> li(code(other.toString()))))),
                p("If no code comes, look in your spam folder, and then ask the sender."));
    }
}
