package org.pairmail.kdc.console.people;

import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.p;

import j2html.tags.DomContent;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.pairmail.core.Address;
import org.pairmail.kdc.AccessExpiry;
import org.pairmail.kdc.AccessRevocations;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.console.web.Advice;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Form.Choice;
import org.pairmail.kdc.console.web.Html;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AddressRow;
import org.pairmail.kdc.store.DeviceRow;
import org.pairmail.kdc.store.Listing;
import org.pairmail.kdc.store.Listings;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The acts that end access. Each first says what will follow, and asks. */
final class WithdrawalActs {
    static final String REVOKE = "/people/revoke";
    static final String SUSPEND = "/people/suspend";
    static final String RETIRE = "/people/retire";
    static final String UNSHARE = "/people/unshare";

    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private WithdrawalActs() {}

    static void addTo(Pages pages) {
        pages.post(REVOKE, Permission.SUPPORT, Advice.reworded(WithdrawalActs::revoke));
        pages.post(SUSPEND, Permission.SUPPORT, Advice.reworded(WithdrawalActs::suspend));
        pages.post(RETIRE, Permission.MANAGE, Advice.reworded(WithdrawalActs::retire));
        pages.post(UNSHARE, Permission.SUPPORT, Advice.reworded(WithdrawalActs::unshare));
    }

    private static Response revoke(Request request) throws IOException {
        AccessRevocations revocations = request.administration().revocations();
        String id = request.field("device");
        AccessRevocations.Consequences coming =
                id.isEmpty() ? consequences(request) : revocations.consequencesForDevice(id);
        if (!request.isChecked("sure")) {
            return askToRevoke(request, id, coming);
        }
        Address person = Address.parse(coming.row().address());
        Set<String> keep = Set.copyOf(request.fields("keep"));
        AccessRevocations.Revocation done =
                id.isEmpty() ? revocations.revokeAll(person, keep) : revocations.revokeDevice(id, keep);
        return done(
                request,
                person,
                "Revoked " + Html.count(done.devices().size(), "device", "devices") + " and "
                        + Html.count(done.invitations(), "invitation", "invitations") + ". "
                        + done.expiry().describe());
    }

    private static Response askToRevoke(Request request, String id, AccessRevocations.Consequences coming)
            throws IOException {
        String person = coming.row().address();
        List<String> follows = new ArrayList<>();
        coming.devices()
                .forEach(device -> follows.add(named(device) + " gets no more keys"
                        + (id.isEmpty() || id.equals(device.id())
                                ? "."
                                : ", since the revoked device may have let it in.")));
        addInvitations(coming, follows);
        if (!coming.held().isEmpty()) {
            follows.add("That includes the keys of "
                    + coming.held().stream().map(AddressRow::address).collect(Collectors.joining(", "))
                    + ", which the person goes on holding.");
        }
        follows.add(coming.expiry().describe());
        if (request.administration().revocations().closesSignOnFor(Address.parse(person))) {
            follows.add("Sign-on closes for this person until an owner rebinds their address,"
                    + " since whoever has the device may have the login too.");
        }
        follows.add("This cannot be undone. A revoked device needs a new invitation.");
        Form form = request.form(REVOKE)
                .hidden("sure", "yes")
                .hidden("address", person)
                .hidden("device", id);
        coming.devices().stream()
                .filter(device -> !device.id().equals(id))
                .forEach(device -> form.checkbox(
                        "keep",
                        new Choice(device.id(), "Keep " + named(device) + ", which the person still has"),
                        false));
        return request.page(
                id.isEmpty() ? "Revoke all devices of " + person + "?" : "Revoke a device of " + person + "?",
                div(
                                bullets(request, follows),
                                form.cancel(PeopleTables.urlOf(person)).danger("Revoke"))
                        .withClass("card confirm"));
    }

    private static Response suspend(Request request) throws IOException {
        Address person = request.address("address");
        if (request.isConfirmed()) {
            AccessExpiry expiry = request.administration().revocations().setSuspended(person, true);
            return done(request, person, "Suspended " + person + ". " + expiry.describe());
        }
        AccessRevocations.Consequences coming = consequences(request);
        List<String> follows = new ArrayList<>();
        coming.devices().forEach(device -> follows.add(named(device) + " gets no keys meanwhile."));
        coming.held().forEach(held -> follows.add("They get no keys of " + held.address() + " meanwhile."));
        follows.add("They can enrol no device. Others can still write to them.");
        follows.add(coming.expiry().describe());
        addAccount(request, person, "is closed meanwhile.", follows);
        follows.add("An owner can resume them. Their devices then also read what came meanwhile.");
        return request.confirm("Suspend " + person + "?", "Suspend", bullets(request, follows));
    }

    private static Response retire(Request request) throws IOException {
        Address address = request.address("address");
        if (request.isConfirmed()) {
            List<AccessRevocations.Retirement> retired =
                    request.administration().revocations().retire(address, false);
            return done(
                    request,
                    address,
                    "Retired "
                            + retired.stream()
                                    .map(AccessRevocations.Retirement::address)
                                    .collect(Collectors.joining(", "))
                            + ". " + retired.get(0).expiry().describe());
        }
        AccessRevocations.Consequences coming = consequences(request);
        List<String> follows = new ArrayList<>();
        coming.devices().forEach(device -> follows.add(named(device) + " is revoked."));
        addInvitations(coming, follows);
        coming.held()
                .forEach(held -> follows.add(
                        held.kind() == AddressRow.Kind.ALIAS
                                ? "The alias " + held.address() + " is retired too."
                                : "They leave the shared mailbox " + held.address() + "."));
        Listings.Page<PeopleLists.Item> readers =
                new PeopleLists(request.kdc).page(Listing.holdersOf(address.toString()), "");
        if (!readers.items().isEmpty()) {
            follows.add("It is taken from "
                    + readers.items().stream().map(item -> item.row().address()).collect(Collectors.joining(", "))
                    + (readers.next().isPresent() ? " and its further members." : "."));
        }
        follows.add(coming.expiry().describe());
        follows.add(
                coming.freeFrom().equals(Instant.MAX)
                        ? "It can never have a new holder."
                        : "It can have a new holder from " + AccessExpiry.words(coming.freeFrom())
                                + ", who gets none of its earlier keys.");
        addAccount(request, address, "is closed for good.", follows);
        follows.add("This cannot be undone. Its old mail can then be read only through a recovery.");
        return request.confirm("Retire " + address + "?", "Retire", bullets(request, follows));
    }

    private static Response unshare(Request request) throws IOException {
        Address mailbox = request.address("address");
        Address person = request.address("person");
        if (request.isConfirmed()) {
            AccessExpiry expiry = request.administration().revocations().unshare(mailbox, List.of(person));
            return done(request, mailbox, person + " no longer gets the keys of " + mailbox + ". " + expiry.describe());
        }
        return request.confirm(
                "Remove " + person + " from " + mailbox + "?",
                "Remove",
                bullets(
                        request,
                        List.of(
                                "Their devices get no more keys of " + mailbox + ".",
                                consequences(request).expiry().describe())));
    }

    private static AccessRevocations.Consequences consequences(Request request) throws IOException {
        Address address = request.address("address");
        return request.administration()
                .revocations()
                .consequencesFor(address)
                .orElseThrow(() -> new Failure(ErrorCode.UNKNOWN_ADDRESS, address + " has never been invited"));
    }

    private static void addInvitations(AccessRevocations.Consequences coming, List<String> follows) {
        if (coming.invitations() > 0) {
            follows.add(
                    Html.count(coming.invitations(), "open invitation becomes", "open invitations become") + " void.");
        }
    }

    private static void addAccount(Request request, Address address, String fate, List<String> follows)
            throws IOException {
        request.kdc
                .database
                .read(transaction -> transaction.administrators.find(address.toString()))
                .ifPresent(account -> follows.add((account.equals(request.administrator()) ? "Your own" : "Their")
                        + " account in the console " + fate));
    }

    private static String named(DeviceRow device) {
        return "“" + device.name() + "” (" + device.id() + ")";
    }

    private static DomContent bullets(Request request, List<String> follows) {
        return each(
                Html.bullets(follows),
                request.kdc.isHolder()
                        ? p("The other holders fetch this and apply it too, unless they decide not to.")
                        : each());
    }

    /** The address's page says if too few holders apply it, so it gives them a moment first. */
    private static Response done(Request request, Address address, String notice) throws IOException {
        if (request.kdc.isHolder()) {
            try {
                request.administration().withdrawals().awaitSpread(address, PATIENCE);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
        return PersonActs.done(request, address, notice);
    }
}
