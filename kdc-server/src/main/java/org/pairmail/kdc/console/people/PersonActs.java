package org.pairmail.kdc.console.people;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.pairmail.core.Address;
import org.pairmail.kdc.Directory;
import org.pairmail.kdc.PeopleLists;
import org.pairmail.kdc.console.web.Advice;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Pages;
import org.pairmail.kdc.console.web.Permission;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;

/** The acts on a person's page that give access, or change the directory. */
final class PersonActs {
    static final String DESCRIBE = "/people/describe";
    static final String ALIAS = "/people/alias";
    static final String SHARE = "/people/share";
    static final String RESUME = "/people/resume";
    static final int MAX_AT_ONCE = 500;

    private static final String CORRECTING = "not-a-person";

    private PersonActs() {}

    static void addTo(Pages pages) {
        pages.post(DESCRIBE, Permission.SUPPORT, Advice.reworded(PersonActs::describe));
        pages.post(ALIAS, Permission.SUPPORT, Advice.reworded(PersonActs::alias));
        pages.post(SHARE, Permission.SUPPORT, Advice.reworded(PersonActs::share));
        pages.post(RESUME, Permission.MANAGE, Advice.reworded(PersonActs::resume));
    }

    static Form withCorrection(Form form) {
        return form.checkbox(CORRECTING, "It was invited as a person by mistake", false);
    }

    private static Response describe(Request request) throws IOException {
        Address address = request.address("address");
        List<String> groups = request.field("groups")
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
        Directory.checkGroups(groups);
        request.administration()
                .directory()
                .describe(address, Optional.of(PeopleTables.checkedName(request.field("name"))), Optional.of(groups));
        return done(request, address, "The directory is up to date." + PeopleTables.threshold(request));
    }

    private static Response alias(Request request) throws IOException {
        Address person = request.address("address");
        Address alias = request.address("alias");
        request.administration().grants().alias(alias, person, request.isChecked(CORRECTING));
        return done(request, person, alias + " is an alias of " + person + "." + PeopleTables.threshold(request));
    }

    private static Response share(Request request) throws IOException {
        Address mailbox = request.address("address");
        List<Address> people = PeopleTables.addressesIn(request, "people", MAX_AT_ONCE);
        if (new PeopleLists(request.kdc).reachesUsedKeys(mailbox) && request.may(Permission.MANAGE)) {
            request.requireRecentSignIn();
        }
        request.administration().grants().share(mailbox, people, request.isChecked(CORRECTING));
        return done(
                request,
                mailbox,
                (people.size() == 1 ? people.get(0).toString() : people.size() + " people") + " can now read " + mailbox
                        + ", its old mail too." + PeopleTables.threshold(request));
    }

    private static Response resume(Request request) throws IOException {
        Address person = request.address("address");
        request.administration().revocations().setSuspended(person, false);
        return done(request, person, "The suspension of " + person + " at this key server has ended.");
    }

    static Response done(Request request, Address address, String notice) throws IOException {
        return request.done(PeopleTables.urlOf(address.toString()), notice);
    }
}
