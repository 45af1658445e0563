package org.pairmail.kdc.console.people;

import static j2html.TagCreator.a;
import static j2html.TagCreator.each;
import static j2html.TagCreator.text;
import static java.nio.charset.StandardCharsets.UTF_8;

import j2html.tags.DomContent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.pairmail.core.Address;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Html.Tone;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.Listings;
import org.pairmail.protocol.Invitation;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** What the lists of addresses have in common. */
public final class PeopleTables {
    private PeopleTables() {}

    public static String urlOf(String address) {
        return Html.url(PersonPage.PATH, "address", address);
    }

    public static DomContent link(String address) {
        return a(address).withHref(urlOf(address));
    }

    static DomContent table(String name, Listings.Page<PeopleLists.Item> page, String none) {
        return Html.rows(
                name,
                List.of("Address", "Name", "Groups", "State"),
                page.items(),
                item -> List.of(
                        link(item.row().address()),
                        text(item.described().name()),
                        text(shortened(item.described().groups())),
                        state(item)),
                none);
    }

    private static String shortened(List<String> groups) {
        return groups.size() <= 3
                ? String.join(", ", groups)
                : String.join(", ", groups.subList(0, 2)) + " and " + (groups.size() - 2) + " more";
    }

    static DomContent state(PeopleLists.Item item) {
        return switch (item.state()) {
            case "enrolled" -> Html.badge(Tone.GOOD, Html.count(item.devices(), "device", "devices"));
            case "invited" -> Html.badge(Tone.INFO, "Invited");
            case "suspended" -> Html.badge(Tone.BAD, "Suspended");
            case "blocked" -> Html.badge(Tone.BAD, "Blocked");
            case "no-device" -> Html.badge(Tone.WARNING, "No device");
            default -> Html.badge(Tone.NEUTRAL, kindOf(item.row()));
        };
    }

    static String kindOf(AddressRow row) {
        return switch (row.kind()) {
            case MEMBER -> "Member";
            case PARTNER -> "Partner";
            case ALIAS -> "Alias";
            case SHARED -> "Shared mailbox";
            case RETIRED -> "Retired";
        };
    }

    /** Where the page that is asked for begins. */
    static String position(Request request) throws Failure {
        try {
            return new String(Base64.getUrlDecoder().decode(request.field("after")), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new Failure(
                    ErrorCode.BAD_REQUEST, "this link to a page of a list is damaged; open the list again", e);
        }
    }

    /** {@code first} is the URL of the list's first page. */
    static DomContent pager(Request request, String first, Listings.Page<?> page) {
        return Html.pager(
                "Previous page",
                Optional.of(at(first, page.previous()))
                        .filter(url -> !request.field("after").isEmpty()),
                "Next page",
                page.next().map(position -> at(first, position)));
    }

    private static String at(String first, String position) {
        return position.isEmpty()
                ? first
                : first + (first.contains("?") ? "&" : "?") + "after=" + Tokens.base64(position.getBytes(UTF_8));
    }

    /** Addresses with commas, semicolons or line breaks between them. */
    static List<Address> addressesIn(Request request, String field, int most) throws IOException {
        List<String> typed = Stream.of(
                        request.field(field).split("[\r\n;]+|(?<=@[^@,\\s]{1,255})(?:\\s*,|\\s+(?![\\s,]))", -1))
                .filter(each -> !each.isBlank())
                .toList();
        if (typed.isEmpty()) {
            throw new Failure(ErrorCode.BAD_ADDRESS, "no address is given; write one on each line");
        }
        if (typed.size() > most) {
            throw new Failure(
                    ErrorCode.TOO_LARGE, "give at most " + most + " addresses at a time; nothing was changed");
        }
        List<Address> addresses = new ArrayList<>();
        for (String each : typed) {
            addresses.add(Address.parse(each.strip()));
        }
        return addresses.stream().distinct().toList();
    }

    /** A name that is too long would otherwise be dropped without a word. */
    static String checkedName(String name) throws Failure {
        if (name.length() > Invitation.MAX_NAME_LENGTH) {
            throw new Failure(
                    ErrorCode.TOO_LARGE,
                    "a name has at most " + Invitation.MAX_NAME_LENGTH + " characters; nothing was changed");
        }
        return name;
    }

    static DomContent onlyFor(Request request, Permission permission, DomContent content) {
        return request.may(permission) ? content : each();
    }

    /** At a holder, a sentence that says how many must do the same. It begins with a space. */
    static String threshold(Request request) throws IOException {
        return request.kdc.isHolder()
                ? " It counts once " + request.kdc.rosterAsHolder().threshold() + " holders have done the same."
                : "";
    }
}
