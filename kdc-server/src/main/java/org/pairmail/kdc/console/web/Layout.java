package org.pairmail.kdc.console.web;

import static j2html.TagCreator.a;
import static j2html.TagCreator.body;
import static j2html.TagCreator.button;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.head;
import static j2html.TagCreator.header;
import static j2html.TagCreator.html;
import static j2html.TagCreator.li;
import static j2html.TagCreator.link;
import static j2html.TagCreator.main;
import static j2html.TagCreator.meta;
import static j2html.TagCreator.nav;
import static j2html.TagCreator.p;
import static j2html.TagCreator.script;
import static j2html.TagCreator.small;
import static j2html.TagCreator.span;
import static j2html.TagCreator.strong;
import static j2html.TagCreator.title;
import static j2html.TagCreator.ul;
import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.DomContent;
import j2html.tags.specialized.PTag;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.support.Failure;

/** What stands around every page: the menu, the account, and what the last act had to say. */
final class Layout {
    static final String TYPE = "text/html; charset=utf-8";

    private Layout() {}

    static Response page(Request request, boolean withMenu, String title, String notice, DomContent... content)
            throws IOException {
        // The sentence under the heading stays there, above any notice.
        int leading = content.length > 0 && content[0] instanceof PTag ? 1 : 0;
        DomContent page = main(
                        h1(title),
                        each(Stream.of(content).limit(leading)),
                        notice.isEmpty()
                                ? each()
                                : div(p(notice)).withClass("notice good").attr("role", "status"),
                        each(request.rejection.stream().map(rejection -> Html.error(rejection.failure()))),
                        each(Stream.of(content).skip(leading)))
                .withId("main");
        return document(
                (request.rejection.isPresent() ? "Error: " : "") + title,
                withMenu
                        ? body(a("Skip to the content").withHref("#main").withClass("skip"), sidebar(request), page)
                        : body(header(brand()), page).withClass("entrance"));
    }

    /** It needs neither a session nor the database. */
    static Response bare(String title, Failure failure) {
        return document(
                title,
                body(
                                header(brand()),
                                main(
                                        h1(title),
                                        Html.error(failure),
                                        p(a("Back to the console").withHref("/"))))
                        .withClass("entrance"));
    }

    private static Response document(String title, DomContent body) {
        DomContent head = head(
                meta().withCharset("utf-8"),
                meta().withName("viewport").withContent("width=device-width, initial-scale=1"),
                title(title + " \u00b7 Pairmail"),
                link().withRel("icon").withHref("/icon.svg"),
                link().withRel("stylesheet").withHref("/console.css"),
                script().withSrc("/console.js").isDefer());
        return Response.of(
                TYPE, ("<!DOCTYPE html>" + html(head, body).withLang("en").render()).getBytes(UTF_8));
    }

    private static DomContent brand() {
        return span("Pairmail").withClass("brand");
    }

    private static DomContent sidebar(Request request) {
        AdministratorRow account = request.administrator();
        List<Pages.MenuItem> items = request.pages.menuFor(account.role());
        String path = request.here.split("\\?", 2)[0];
        List<DomContent> menu = new ArrayList<>();
        for (Pages.Heading heading : Pages.Heading.values()) {
            List<DomContent> links = items.stream()
                    .filter(item -> item.heading() == heading)
                    .<DomContent>map(item -> li(a(item.label())
                            .withHref(item.path())
                            .condAttr(
                                    path.equals(item.path()) || path.startsWith(item.path() + "/"),
                                    "aria-current",
                                    "page")))
                    .toList();
            if (!links.isEmpty()) {
                menu.add(each(heading.title.isEmpty() ? each() : p(heading.title), ul().with(links)));
            }
        }
        return header(
                        div(
                                        brand(),
                                        small(request.site.secrets().realm().domains().stream()
                                                .findFirst()
                                                .orElse("")),
                                        button("Menu")
                                                .withType("button")
                                                .withData("menu", "")
                                                .attr("aria-expanded", "false")
                                                .attr("aria-controls", "menu"))
                                .withClass("masthead"),
                        div(
                                        nav().with(menu).attr("aria-label", "Console"),
                                        div(
                                                        a(strong(account.address()), small(account.role().title))
                                                                .withHref("/account"),
                                                        request.form("/sign-out")
                                                                .plain("Sign out"))
                                                .withClass("account"))
                                .withId("menu"))
                .withClass("sidebar");
    }
}
