package org.pairmail.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;
import static org.pairmail.e2e.FakeProvider.ABSENT;
import static org.pairmail.protocol.SignOnRefusal.NOT_CONFIRMED;
import static org.pairmail.protocol.SignOnRefusal.OTHER_ACCOUNT;
import static org.pairmail.protocol.SignOnRefusal.OTHER_TENANT;
import static org.pairmail.protocol.SignOnRefusal.STALE;
import static org.pairmail.protocol.SignOnRefusal.UNVERIFIED;

import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jwt.PlainJWT;
import java.io.IOException;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.pairmail.kdc.signon.Provider;
import org.pairmail.protocol.SignOnRefusal;

/** Which ID tokens count, in the shapes that the providers document. */
class SignOnClaimsTest extends SignOnCase {
    private static final String TENANT = "aaaabbbb-0000-cccc-1111-dddd2222eeee";
    private static final String OTHER = "bbbbcccc-1111-dddd-2222-eeee3333ffff";

    private void beEntra() throws IOException {
        turnOn(provider.registration(
                Provider.entra(TENANT.toUpperCase(Locale.ROOT), Optional.of(provider.issuer()), "")));
        provider.claims.putAll(
                Map.of("email_verified", ABSENT, "tid", TENANT, "oid", "oid-" + name, "acct", 0, "xms_edov", true));
    }

    private void beGoogle() throws IOException {
        provider.secret = "the-secret";
        turnOn(provider.registration(Provider.google(List.of("Example.test"), Optional.of(provider.issuer()), "")));
        provider.claims.put("hd", "example.test");
    }

    private void beOkta() {
        provider.claims.put("email_verified", ABSENT);
        provider.userInfo.putAll(Map.of("email", email, "email_verified", true));
    }

    static Stream<Arguments> badClaims() {
        long now = Instant.now().getEpochSecond();
        return Stream.of(
                arguments("iss", "https://other.example", NOT_CONFIRMED),
                arguments("aud", FakeProvider.CONSOLE, NOT_CONFIRMED),
                arguments("exp", now - 3600, NOT_CONFIRMED),
                arguments("nonce", ABSENT, NOT_CONFIRMED),
                arguments("auth_time", ABSENT, NOT_CONFIRMED),
                arguments("auth_time", now - 3600, STALE),
                arguments("email_verified", false, UNVERIFIED),
                arguments("email_verified", ABSENT, UNVERIFIED),
                arguments("email", "Eve <ann@example.test>", UNVERIFIED),
                arguments("email", "\u212aim@example.test", UNVERIFIED),
                arguments("email", "ann@other.test", OTHER_TENANT),
                arguments("email", "ann@example.test", OTHER_ACCOUNT));
    }

    @ParameterizedTest
    @MethodSource("badClaims")
    void aBadClaimIsRefused(String claim, Object value, SignOnRefusal refusal) {
        provider.claims.put(claim, value);
        assertRefused(refusal, name);
    }

    @Test
    void aTokenSignedWithAnotherKeyIsRefused() {
        RSAKey other = FakeProvider.newKey();
        provider.signer = token -> FakeProvider.sign(token, other);
        assertRefused(NOT_CONFIRMED, name);
    }

    @Test
    void anUnsignedTokenIsRefused() {
        provider.signer = token -> new PlainJWT(token).serialize();
        assertRefused(NOT_CONFIRMED, name);
    }

    @Test
    void theAddressMayBeInUpperCase() throws IOException {
        provider.claims.put("email", email.toUpperCase(Locale.ROOT));
        assertEnrolsAs(name, email);
    }

    @Test
    void entraKnowsAnAccountByItsObjectId() throws IOException {
        beEntra();
        enrol(name);
        provider.claims.putAll(
                Map.of("sub", "that of a new registration", "idp", "https://sts.windows.net/" + TENANT + "/"));
        assertEnrolsAs(name, email);
    }

    static Stream<Arguments> badEntraClaims() {
        return Stream.of(
                arguments("tid", OTHER, OTHER_TENANT),
                arguments("acct", 1, OTHER_TENANT),
                arguments("idp", "https://sts.windows.net/" + OTHER + "/", OTHER_TENANT),
                arguments("acct", ABSENT, NOT_CONFIRMED),
                arguments("oid", ABSENT, NOT_CONFIRMED),
                arguments("xms_edov", false, UNVERIFIED),
                arguments("xms_edov", ABSENT, UNVERIFIED));
    }

    @ParameterizedTest
    @MethodSource("badEntraClaims")
    void aBadClaimOfEntraIsRefused(String claim, Object value, SignOnRefusal refusal) throws IOException {
        beEntra();
        provider.claims.put(claim, value);
        assertRefused(refusal, name);
    }

    @Test
    void theAuditLogNamesTheClaimThatIsMissing() throws IOException {
        beEntra();
        provider.claims.put("xms_edov", ABSENT);
        assertRefused(UNVERIFIED, name);
        assertThat(lastAudited()).contains("xms_edov");
    }

    @Test
    void googleMayLeaveOutTheIssuersScheme() throws IOException {
        beGoogle();
        provider.claims.put("iss", URI.create(provider.issuer()).getAuthority());
        assertEnrolsAs(name, email);
    }

    @Test
    void aPrivateGoogleAccountWithAWorkAddressIsRefused() throws IOException {
        beGoogle();
        provider.claims.put("hd", ABSENT);
        assertRefused(OTHER_TENANT, name);
    }

    @Test
    void anotherWorkspaceIsRefused() throws IOException {
        beGoogle();
        provider.claims.put("hd", "other.test");
        assertRefused(OTHER_TENANT, name);
    }

    @Test
    void oktaVerifiesTheAddressInItsUserInfo() throws IOException {
        beOkta();
        assertEnrolsAs(name, email);
    }

    @Test
    void userInfoOfAnotherAccountIsRefused() {
        beOkta();
        provider.userInfo.put("sub", "another");
        assertRefused(NOT_CONFIRMED, name);
    }

    @Test
    void userInfoDoesNotVerifyTheTokensAddress() {
        beOkta();
        provider.userInfo.put("email", "other-" + email);
        assertRefused(OTHER_ACCOUNT, name);
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://accounts.google.com", "https://login.microsoftonline.com/common/v2.0"})
    void anIssuerThatServesEveryoneNeedsItsTenant(String issuer) {
        assertThat(KeyServer.codeOf(() -> Provider.other(issuer, ""))).isEqualTo("bad-setting");
    }

    @ParameterizedTest
    @ValueSource(strings = {"common", "example.org", "9188040d-6c67-4c5b-b112-36a304b66dad"})
    void entraNeedsAnOrganisationsTenantId(String tenant) {
        assertThat(KeyServer.codeOf(() -> Provider.entra(tenant, Optional.empty(), "")))
                .isEqualTo("bad-setting");
    }
}
