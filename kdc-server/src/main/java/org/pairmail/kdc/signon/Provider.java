package org.pairmail.kdc.signon;

import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.pairmail.credentials.TokenEndpoint;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/**
 * The sign-on provider, as the administrator names it. The names are part of the stored settings.
 *
 * @param tenants the id of an Entra ID tenant, or a Google Workspace's domains. Elsewhere the issuer is the tenant
 * @param authorities in PEM, to trust in place of the system's; or empty
 */
public record Provider(Kind kind, String issuer, List<String> tenants, String authorities) {
    private static final String GUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";
    private static final String PERSONAL_ACCOUNTS = "9188040d-6c67-4c5b-b112-36a304b66dad";
    private static final String GOOGLE_HOST = "accounts.google.com";
    private static final String ENTRA_HOST = "login.microsoftonline.com";

    public enum Kind {
        ENTRA,
        GOOGLE,
        OTHER
    }

    /** {@code issuer} is for a national cloud. */
    public static Provider entra(String typedTenant, Optional<String> issuer, String authorities) throws Failure {
        String tenant = typedTenant.strip().toLowerCase(Locale.ROOT);
        if (!tenant.matches(GUID) || tenant.equals(PERSONAL_ACCOUNTS)) {
            throw bad("Entra ID needs your own tenant's Directory ID, which is a GUID");
        }
        return new Provider(
                Kind.ENTRA,
                issuerIn(issuer.orElse("https://" + ENTRA_HOST + "/" + tenant + "/v2.0")),
                List.of(tenant),
                authorities);
    }

    public static Provider google(List<String> typedDomains, Optional<String> issuer, String authorities)
            throws Failure {
        List<String> domains = typedDomains.stream()
                .map(domain -> domain.strip().toLowerCase(Locale.ROOT))
                .toList();
        if (domains.isEmpty() || !domains.stream().allMatch(domain -> domain.matches("[-a-z0-9]+\\.[-a-z0-9.]+"))) {
            throw bad("Google needs your Workspace's domains, such as example.org");
        }
        return new Provider(Kind.GOOGLE, issuerIn(issuer.orElse("https://" + GOOGLE_HOST)), domains, authorities);
    }

    /** Okta, Keycloak, or any other whose issuer serves one organisation. */
    public static Provider other(String issuer, String authorities) throws Failure {
        Provider provider = new Provider(Kind.OTHER, issuerIn(issuer), List.of(), authorities);
        String host = URI.create(provider.issuer).getHost().toLowerCase(Locale.ROOT);
        if (host.equals(GOOGLE_HOST)) {
            throw bad("anyone can have an account at that issuer; choose Google, and name your Workspace's domains");
        }
        if (host.equals(ENTRA_HOST)) {
            throw bad("that issuer's tokens have claims of their own; choose Entra ID, and name your tenant");
        }
        return provider;
    }

    /** People paste the URL of the discovery document too. */
    private static String issuerIn(String typed) throws Failure {
        return TokenEndpoint.url(typed.strip().replaceFirst("/\\.well-known/openid-configuration$", ""))
                .toString();
    }

    private static Failure bad(String message) {
        return new Failure(ErrorCode.BAD_SETTING, message);
    }

    /** Two tenants of one host are in the hands of one party. */
    public String host() {
        return URI.create(issuer).getRawAuthority().toLowerCase(Locale.ROOT);
    }

    /** How many seconds old a login may be. Google cannot be asked for a new one, and gets 0. */
    public int maxAge() {
        return kind == Kind.GOOGLE ? 0 : 600;
    }

    Provider withIssuer(String exact) {
        return new Provider(kind, exact, tenants, authorities);
    }
}
