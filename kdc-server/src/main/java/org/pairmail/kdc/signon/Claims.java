package org.pairmail.kdc.signon;

import com.nimbusds.openid.connect.sdk.claims.ClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.pairmail.core.Address;
import org.pairmail.core.PairmailException;
import org.pairmail.protocol.SignOnRefusal;
import org.pairmail.support.Tokens;

/** Reads a valid ID token, by the rules of its kind of provider. */
final class Claims {
    /** For the time in the browser, and for the provider's clock. */
    private static final Duration SLACK = Duration.ofMinutes(5);

    private final Provider provider;
    private final IDTokenClaimsSet token;

    Claims(Provider provider, IDTokenClaimsSet token) {
        this.provider = provider;
        this.token = token;
    }

    /** In the code flow a provider may keep these claims for its user info, as Okta does. */
    boolean lacksAddress() {
        return provider.kind() == Provider.Kind.OTHER
                && (token.getClaim("email") == null || token.getClaim("email_verified") == null);
    }

    /** {@code profile} is the token or the user info. An address and its verification count only from the same one. */
    Identity identity(ClaimsSet profile) throws SignOnRefused {
        String subject = switch (provider.kind()) {
            case ENTRA -> entraSubject();
            case GOOGLE -> googleSubject();
            case OTHER -> token.getSubject().getValue();
        };
        checkFresh();
        String verification = provider.kind() == Provider.Kind.ENTRA ? "xms_edov" : "email_verified";
        if (!Set.of("true", "1").contains(text(profile, verification).toLowerCase(Locale.ROOT))) {
            throw new SignOnRefused(SignOnRefusal.UNVERIFIED, "the claim " + verification + " is missing or not true");
        }
        return new Identity(
                addressIn(text(profile, "email"))
                        .orElseThrow(() -> new SignOnRefused(
                                SignOnRefusal.UNVERIFIED, "the claim email is missing, or not a plain address")),
                Tokens.hash(provider.issuer() + " " + subject),
                text(profile, "name"));
    }

    /** Its {@code sub} differs between registrations, and its {@code oid} does not. */
    private String entraSubject() throws SignOnRefused {
        String tenant = provider.tenants().get(0);
        if (!text(token, "tid").equals(tenant)) {
            throw otherTenant("the claim tid names another tenant");
        }
        if (text(token, "acct").isEmpty() || text(token, "oid").isEmpty()) {
            throw new SignOnRefused(SignOnRefusal.NOT_CONFIRMED, "the ID token lacks the claim acct or oid");
        }
        String home = text(token, "idp");
        if (!text(token, "acct").equals("0") || !(home.isEmpty() || home.contains("/" + tenant + "/"))) {
            throw otherTenant("the account is a guest");
        }
        return text(token, "oid");
    }

    /** Anyone who once could read an address's mail can have a private Google account with it. That has no {@code hd}. */
    private String googleSubject() throws SignOnRefused {
        if (!provider.tenants().contains(text(token, "hd"))) {
            throw otherTenant("the claim hd is missing, or names another Workspace");
        }
        return token.getSubject().getValue();
    }

    /** Whoever finds a browser that is signed in could take max_age out of the URL, so the claim has to be there. */
    private void checkFresh() throws SignOnRefused {
        if (provider.maxAge() == 0) {
            return;
        }
        if (token.getAuthenticationTime() == null) {
            throw new SignOnRefused(SignOnRefusal.NOT_CONFIRMED, "the ID token lacks the claim auth_time");
        }
        Instant login = token.getAuthenticationTime().toInstant();
        if (login.plusSeconds(provider.maxAge())
                .plus(SLACK)
                .isBefore(token.getIssueTime().toInstant())) {
            throw new SignOnRefused(SignOnRefusal.STALE, "the login was at " + login);
        }
    }

    /** Only ASCII's case may differ. Any other folding could make one account's address into another's. */
    private static Optional<Address> addressIn(String claim) {
        String lower = claim.chars()
                .map(letter -> letter < 128 ? Character.toLowerCase(letter) : letter)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
        try {
            return Optional.of(Address.parse(claim))
                    .filter(address -> address.toString().equals(lower));
        } catch (PairmailException e) {
            return Optional.empty();
        }
    }

    private static String text(ClaimsSet claims, String name) {
        return Objects.toString(claims.getClaim(name), "");
    }

    private static SignOnRefused otherTenant(String detail) {
        return new SignOnRefused(SignOnRefusal.OTHER_TENANT, detail);
    }
}
