package org.pairmail.engine.net;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.pairmail.core.Address;
import org.pairmail.core.Realm;
import org.pairmail.core.split.Roster;
import org.pairmail.credentials.SignOnRequest;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.vault.Profile;
import org.pairmail.engine.vault.Tls;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.SignOnOffer;
import org.pairmail.protocol.client.RealmLookup;
import org.pairmail.protocol.client.SignOnClient;
import org.pairmail.protocol.holders.EnrolmentProgress;
import org.pairmail.protocol.holders.SharedSignOn;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/**
 * Gets an invitation by a sign-in at the organisation's provider. In a split realm each holder takes a sign-in of its own.
 *
 * @param threshold how many holders it takes, or 0 with a single key server
 * @param steps the key servers that offer sign-on; at least one
 */
public record SignOnEnrolment(Address address, String realmId, int threshold, List<Step> steps) {
    private static final int VERIFIER_BYTES = 32;
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /**
     * One key server.
     *
     * @param holder its name in a split realm, or empty
     */
    public record Step(String holder, SignOnLink server, SignOnOffer offer) {}

    /**
     * What the sign-ins have brought.
     *
     * @param refusals of holders, where too few others have made up for them
     */
    public record Result(Invitation invitation, List<Failure> refusals) {}

    /** Whether what was typed in place of an invitation is meant as an address. */
    public static boolean isAddress(String typed) {
        return typed.strip().matches("[^\\s/@]+@[^\\s/@]+");
    }

    /** Finds the key server as a realm is found, with the system's authorities. */
    public static SignOnEnrolment find(Profile profile, Address address) throws IOException {
        RealmLookup.Found found;
        Optional<SignOnLink> single;
        try {
            found = profile.findRealm(address.domain());
            single = Roster.of(found.realm()).isPresent()
                    ? Optional.empty()
                    : SignOnClient.linkAt(
                            found.kdc(),
                            found.realm().id(),
                            Tls.trusting(profile.lookup().authorities()));
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.NO_REALM && failure.code() != ErrorCode.UNTRUSTED_SERVER) {
                throw failure;
            }
            throw new Failure(
                    failure.code(),
                    "no key server was found for " + address.domain()
                            + "; ask your administrator for the sign-on link or an invitation ("
                            + String.valueOf(failure.getMessage()).replaceFirst("^no realm was found for \\S+ ", "")
                            + ")",
                    failure);
        }
        return in(found.realm(), single, address);
    }

    /** Anyone can make a link, also with the true realm's id. What the address's own domain publishes comes first. */
    public static SignOnEnrolment byLink(Profile profile, Address address, SignOnLink link) throws IOException {
        Optional<RealmLookup.Found> published = publishedFor(profile, address);
        if (published.isEmpty()) {
            return in(new SignOnClient(link).realm(profile.options()), Optional.of(link), address);
        }
        Realm realm = published.get().realm();
        boolean elsewhere = Roster.of(realm).isEmpty()
                && realm.kdc().isPresent()
                && !published.get().kdc().equals(link.kdc());
        if (elsewhere || !realm.id().equals(link.realmId())) {
            throw new Failure(
                    ErrorCode.REALM_CONFLICT,
                    "the link leads to another realm or key server than " + address.domain()
                            + " publishes, and may be forged; tell your administrator");
        }
        return in(realm, Optional.of(link), address);
    }

    private static Optional<RealmLookup.Found> publishedFor(Profile profile, Address address) throws IOException {
        try {
            return Optional.of(profile.findRealm(address.domain()));
        } catch (Failure failure) {
            if (failure.code() != ErrorCode.NO_REALM) {
                throw failure;
            }
            return Optional.empty();
        }
    }

    private static SignOnEnrolment in(Realm realm, Optional<SignOnLink> single, Address address) throws IOException {
        if (!realm.speaksFor(address)) {
            throw new Failure(ErrorCode.OTHER_REALM, "that key server is not for " + address + "; check the address");
        }
        Optional<Roster> roster = Roster.of(realm);
        List<Step> steps = new ArrayList<>();
        List<Failure> failures = new ArrayList<>();
        if (roster.isPresent()) {
            for (SignOnClient.HolderOffer asked : SignOnClient.offersIn(roster.get(), PATIENCE)) {
                asked.offer().ifPresent(offer -> steps.add(new Step(asked.holder(), asked.server(), offer)));
                asked.failure().ifPresent(failures::add);
            }
        } else if (single.isPresent()) {
            new SignOnClient(single.get()).offer().ifPresent(offer -> steps.add(new Step("", single.get(), offer)));
        }
        if (steps.isEmpty()) {
            throw failures.stream()
                    .findFirst()
                    .orElse(new Failure(
                            ErrorCode.NO_SELF_SERVICE,
                            "your organisation has no single sign-on; ask your administrator for an invitation"));
        }
        return new SignOnEnrolment(
                address, realm.id(), roster.map(Roster::threshold).orElse(0), steps);
    }

    /** The providers that several holders trust. */
    public List<SharedSignOn> sharedProviders() {
        return SharedSignOn.among(steps, Step::holder, step -> step.offer.provider());
    }

    /** Waits for the user, at as many key servers as it takes beside those of an {@code unfinished} enrolment. */
    public Result run(List<EnrolmentProgress> unfinished, Consumer<URI> browser, Progress waiting) throws IOException {
        List<String> done = unfinished.stream()
                .filter(each -> each.realmId().equals(realmId)
                        && each.address().equals(address.toString())
                        && each.needed() > 0)
                .flatMap(each -> each.accepted().stream())
                .toList();
        int needed = Math.max(1, threshold - done.size());
        List<Invitation> invitations = new ArrayList<>();
        List<Failure> refusals = new ArrayList<>();
        for (Step step : steps) {
            try {
                if (invitations.size() < needed && !done.contains(step.holder)) {
                    invitations.add(signIn(step, browser, waiting));
                }
            } catch (Failure failure) {
                if (threshold == 0 || failure.code() == ErrorCode.CANCELLED) {
                    throw failure;
                }
                refusals.add(new Failure(failure.code(), step.holder + ": " + failure.getMessage(), failure));
            }
        }
        if (invitations.isEmpty()) {
            throw refusals.stream()
                    .findFirst()
                    .orElse(new Failure(
                            ErrorCode.MISSING_INVITATIONS,
                            "no further holder has single sign-on; ask one for an invitation"));
        }
        return new Result(Invitation.together(invitations), invitations.size() < needed ? refusals : List.of());
    }

    private Invitation signIn(Step step, Consumer<URI> browser, Progress waiting) throws IOException {
        String verifier = Tokens.random(VERIFIER_BYTES);
        try (LoopbackRedirect back = new LoopbackRedirect(step.server.redirectPath(), step.offer.ports())) {
            browser.accept(
                    new SignOnRequest(step.offer.authorization(), step.offer.client(), step.offer.maxAge(), back.uri())
                            .page(back.state.getValue(), step.server.nonce(verifier), verifier, address.toString()));
            Invitation invitation = new SignOnClient(step.server)
                    .redeem(
                            address,
                            back.awaitCode(waiting).getValue(),
                            verifier,
                            back.uri().getPort());
            return threshold == 0 ? invitation : invitation.atHolder();
        }
    }
}
