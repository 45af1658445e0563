package org.pairmail.kdc.console.organisations;

import static j2html.TagCreator.br;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.DomContent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.pairmail.core.Realm;
import org.pairmail.kdc.OrganisationPins;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.protocol.Organisations;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** Lists, pins, replaces and removes other organisations. */
public final class OrganisationPages {
    private static final String LIST = "/organisations";
    private static final String PIN = LIST + "/pin";
    private static final String REPLACE = LIST + "/replace";
    private static final String REMOVE = LIST + "/remove";
    private static final String REALM_FILE = LIST + "/own-realm";
    private static final String SOON = " Devices learn it within an hour.";

    private OrganisationPages() {}

    public static void addTo(Pages pages) {
        pages.get(Pages.Heading.OUTSIDE, "Other organisations", LIST, Permission.READ, OrganisationPages::list);
        pages.get(REALM_FILE, Permission.READ, OrganisationPages::realmFile);
        pages.get(PIN, Permission.MANAGE, OrganisationPages::pinForm);
        pages.post(PIN, Permission.MANAGE, OrganisationPages::pin);
        pages.get(REPLACE, Permission.MANAGE, OrganisationPages::replaceForm);
        pages.post(REPLACE, Permission.MANAGE, OrganisationPages::replace);
        pages.post(REMOVE, Permission.MANAGE, OrganisationPages::remove);
    }

    private static OrganisationPins pins(Request request) {
        return new OrganisationPins(request.administration());
    }

    private static Response list(Request request) throws IOException {
        List<OrganisationPins.Entry> all = pins(request).all();
        Organisations stored = pins(request).stored();
        boolean owner = request.may(Permission.MANAGE);
        List<DomContent> content = new ArrayList<>();
        content.add(
                Html.lead("Mail to a pinned organisation is encrypted, and your people see whether mail really comes"
                        + " from it. Every device learns these pins."));
        if (request.kdc.isHolder()) {
            content.add(Html.notice(Html.Tone.INFO, inSplitRealm(request).strip()));
        }
        if (owner) {
            content.add(Html.actions(Html.primaryLink("Pin an organisation", PIN)));
        }
        content.add(Html.rows(
                "Other organisations",
                owner ? List.of("Domains", "Fingerprint", "Status", "") : List.of("Domains", "Fingerprint", "Status"),
                all,
                entry -> cells(request, entry, stored).subList(0, owner ? 4 : 3),
                "No organisation is pinned yet."));
        Realm own = request.kdc.realm();
        content.add(Html.card(
                "Your own fingerprint",
                p(
                        "Tell it to the other organisation's administrator by telephone or in person, so that they can pin you."),
                Html.copyable(Tokens.grouped(own.id())),
                p(
                        "They also need your realm file, which holds no secret. They find it by themselves if https://pairmail."
                                + own.domains().stream().findFirst().orElse("example.org")
                                + " reaches this key server. Otherwise send them the file."),
                Html.actions(Html.linkButton("Download the realm file", REALM_FILE))));
        return request.page("Other organisations", content.toArray(DomContent[]::new));
    }

    private static List<DomContent> cells(Request request, OrganisationPins.Entry entry, Organisations stored) {
        String domains = String.join(", ", entry.domains());
        // Catching up after a restore can leave a domain with a replaced realm and no new one.
        List<String> open = entry.domains().stream()
                .filter(domain -> !entry.replaced() || stored.currentFor(domain).isEmpty())
                .toList();
        DomContent status = entry.replaced()
                ? Html.badge(
                        open.isEmpty() ? Html.Tone.NEUTRAL : Html.Tone.WARNING,
                        open.isEmpty() ? "Replaced" : "Needs a new realm")
                : Html.badge(Html.Tone.GOOD, "Pinned");
        return List.of(
                text(domains),
                code(Tokens.grouped(entry.realmId())),
                div(status, br(), Html.when(entry.time())),
                open.isEmpty()
                        ? text("")
                        : Html.actions(
                                Html.linkButton("Replace", Html.url(REPLACE, "domains", String.join(", ", open))),
                                request.form(REMOVE)
                                        .hidden("domains", String.join(", ", open))
                                        .danger("Remove")));
    }

    private static Response realmFile(Request request) throws IOException {
        byte[] file = request.kdc.realm().toText().getBytes(UTF_8);
        return Response.download("realm.txt", "text/plain; charset=utf-8", out -> out.write(file));
    }

    private static Response pinForm(Request request) throws IOException {
        return request.page(
                "Pin an organisation",
                Html.lead("Ask the other organisation's administrator for its fingerprint, by telephone or in person."
                        + " A fingerprint that came by mail could be a forger's."),
                form(request, PIN).submit("Continue"));
    }

    private static Response replaceForm(Request request) throws IOException {
        return request.page(
                "Replace an organisation's realm",
                Html.lead(
                        "Do this when the organisation has moved to a new realm. Ask for the new fingerprint by telephone"
                                + " or in person: a mail that announces one is just what a forger would send."),
                form(request, REPLACE).submit("Continue"));
    }

    private static Form form(Request request, String action) {
        return request.form(action)
                .text("domains", "Domains", request.field("domains"))
                .hint("With commas between them. The realm speaks for these alone, and not for their subdomains.")
                .required()
                .text("fingerprint", "Fingerprint", "")
                .hint("All 64 characters. Spaces do not matter.")
                .required()
                .textArea("realm", "Realm file (optional)", "")
                .hint("Paste its text. Without it, this server asks https://pairmail.<the first domain> for the file.")
                .cancel(LIST);
    }

    private static Set<String> domainsIn(Request request) throws IOException {
        Set<String> domains = new LinkedHashSet<>();
        for (String typed : request.field("domains").split("[\\s\\p{Z},;]+", -1)) {
            if (!typed.isEmpty()) {
                domains.add(RealmLookup.domainIn(typed));
            }
        }
        if (domains.isEmpty()) {
            throw new Failure(ErrorCode.BAD_REQUEST, "name the organisation's domains");
        }
        return domains;
    }

    private static Realm realmIn(Request request) throws IOException {
        Set<String> domains = domainsIn(request);
        String pasted = request.field("realm");
        Realm realm = pasted.isEmpty()
                ? pins(request).published(domains.iterator().next(), RealmLookup.ofEnvironment())
                : Realm.parse(pasted, request.kdc.options);
        return OrganisationPins.confirmed(realm, request.field("fingerprint"), domains);
    }

    private static Response pin(Request request) throws IOException {
        request.requireRecentSignIn();
        Realm realm = realmIn(request);
        String domains = String.join(", ", realm.domains());
        if (!request.isConfirmed()) {
            pins(request).check(realm, false);
            List<String> consequences = new ArrayList<>(List.of(
                    "Your people's mail to " + domains + " will be encrypted for this realm.",
                    "Its senders will show as verified, and mail from there without a proof will get a warning."));
            pins(request)
                    .partnersIn(realm)
                    .forEach(partner -> consequences.add("Mail to the partner " + partner
                            + " stays in your own realm until you retire that address."));
            return request.confirm("Pin " + domains + "?", "Pin", facts(realm), Html.bullets(consequences));
        }
        pins(request).pin(realm);
        return request.done(LIST, "Pinned " + domains + "." + SOON + inSplitRealm(request));
    }

    private static Response replace(Request request) throws IOException {
        request.requireRecentSignIn();
        Realm realm = realmIn(request);
        String domains = String.join(", ", realm.domains());
        if (!request.isConfirmed()) {
            pins(request).check(realm, true);
            return request.confirm(
                    "Replace the realm of " + domains + "?",
                    "Replace",
                    facts(realm),
                    Html.bullets(List.of(
                            "Mail to " + domains + " will be encrypted for the new realm alone.",
                            "The old realm verifies mail that arrives within the next 7 days, and none after that.",
                            "People who have pinned the old realm themselves are asked first.")));
        }
        pins(request).replace(realm);
        return request.done(LIST, "Replaced the realm of " + domains + "." + SOON + inSplitRealm(request));
    }

    private static Response remove(Request request) throws IOException {
        request.requireRecentSignIn();
        Set<String> named = domainsIn(request);
        String domains = String.join(", ", named);
        if (!request.isConfirmed()) {
            return request.confirm(
                    "Remove " + domains + "?",
                    "Remove",
                    Html.bullets(List.of(
                            "Mail to there can no longer be encrypted.",
                            "Mail from there is no longer verified, old mail included, and forged mail gets no warning.",
                            "If the organisation has only moved to a new realm, replace it instead.")));
        }
        pins(request).remove(named);
        return request.done(LIST, "Removed " + domains + "." + SOON + inSplitRealm(request));
    }

    private static DomContent facts(Realm realm) {
        return Html.facts(
                Html.fact("Domains", String.join(", ", realm.domains())),
                Html.fact("Fingerprint", code(Tokens.grouped(realm.id()))));
    }

    private static String inSplitRealm(Request request) throws IOException {
        return request.kdc.isHolder()
                ? " In this split realm, devices believe in an organisation only while "
                        + request.kdc.rosterAsHolder().threshold() + " holders pin the same realm for it."
                : "";
    }
}
