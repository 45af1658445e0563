package org.pairmail.kdc.signon;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.claims.UserInfo;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import org.pairmail.credentials.OAuthError;
import org.pairmail.credentials.TokenEndpoint;
import org.pairmail.kdc.signon.SignOnSettings.Client;
import org.pairmail.kdc.signon.SignOnSettings.Endpoints;
import org.pairmail.protocol.SignOnRefusal;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.TrustedCertificates;

/** The key server's requests to the provider. It takes an ID token only from the token endpoint, never from a caller. */
public final class ProviderClient {
    private static final int TIMEOUT_MILLIS = 15_000;
    private static final int MAX_BYTES = 1 << 20;
    private static final Set<JWSAlgorithm> ALGORITHMS = Set.of(
            JWSAlgorithm.RS256,
            JWSAlgorithm.RS384,
            JWSAlgorithm.RS512,
            JWSAlgorithm.PS256,
            JWSAlgorithm.ES256,
            JWSAlgorithm.ES384);

    private final Provider provider;
    private final SSLSocketFactory sockets;

    /** The provider with its issuer spelt as in its tokens, and its endpoints. */
    public record Discovered(Provider provider, Endpoints endpoints) {}

    /** What a browser has brought back, and what the sign-in was begun with. */
    public record Grant(String code, String verifier, URI redirect, String nonce) {
        @Override
        public String toString() {
            return "Grant[hidden]";
        }
    }

    public ProviderClient(Provider provider) throws IOException {
        this.provider = provider;
        try {
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(
                    provider.authorities().isEmpty()
                            ? null
                            : TrustedCertificates.store(provider.authorities(), List.of()));
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            sockets = context.getSocketFactory();
        } catch (GeneralSecurityException e) {
            throw new Failure(ErrorCode.BAD_SETTING, "the provider's CA certificate cannot be used", e);
        }
    }

    public Discovered discover() throws IOException {
        String base = provider.issuer().replaceFirst("/$", "");
        URI document = URI.create(base + "/.well-known/openid-configuration");
        try {
            OIDCProviderMetadata metadata = OIDCProviderMetadata.parse(get(document, Map.of()));
            String issuer = metadata.getIssuer().getValue();
            if (!issuer.equals(base) && !issuer.equals(base + "/")) {
                throw new Failure(
                        ErrorCode.BAD_SETTING,
                        document + " is for another issuer, " + printable(issuer) + "; check the URL");
            }
            URI userInfo = metadata.getUserInfoEndpointURI();
            Endpoints endpoints = new Endpoints(
                    secure(metadata.getAuthorizationEndpointURI()),
                    secure(metadata.getTokenEndpointURI()),
                    secure(metadata.getJWKSetURI()),
                    userInfo == null ? null : secure(userInfo));
            JWKSet.parse(get(endpoints.keys(), Map.of()));
            return new Discovered(provider.withIssuer(issuer), endpoints);
        } catch (ParseException | java.text.ParseException e) {
            throw new Failure(
                    ErrorCode.BAD_SETTING,
                    document + " does not describe an OpenID Connect provider; check the URL",
                    e);
        }
    }

    private static URI secure(@Nullable URI endpoint) throws Failure {
        return TokenEndpoint.url(String.valueOf(endpoint));
    }

    /** {@code client} has its secret in the clear. */
    public Identity identify(Endpoints endpoints, Client client, Grant grant) throws SignOnRefused {
        try {
            AccessTokenResponse response = TokenEndpoint.response(
                    tokenRequest(endpoints, client, grant),
                    sockets,
                    error -> error.blamesClient() ? "check the client's id and secret" : "the code is not good");
            IDTokenClaimsSet token = validate(
                    endpoints,
                    client,
                    String.valueOf(response.getCustomParameters().get("id_token")),
                    grant.nonce);
            Claims claims = new Claims(provider, token);
            return claims.identity(
                    claims.lacksAddress() && endpoints.userInfo() != null
                            ? userInfo(
                                    endpoints.userInfo(), response.getTokens().getAccessToken(), token)
                            : token);
        } catch (SignOnRefused refused) {
            throw refused;
        } catch (IOException e) {
            throw notConfirmed(String.valueOf(Failure.of(e).getMessage()));
        } catch (BadJOSEException | JOSEException e) {
            throw notConfirmed("the ID token is not valid: " + printable(String.valueOf(e.getMessage())));
        } catch (ParseException | java.text.ParseException mightQuoteAToken) {
            throw notConfirmed("the provider gave no signed ID token, or an answer that cannot be read");
        }
    }

    private static TokenRequest tokenRequest(Endpoints endpoints, Client client, Grant grant) {
        ClientID id = new ClientID(client.id());
        AuthorizationCodeGrant code = new AuthorizationCodeGrant(
                new AuthorizationCode(grant.code), grant.redirect, new CodeVerifier(grant.verifier));
        return (client.secret().isEmpty()
                        ? new TokenRequest.Builder(endpoints.token(), id, code)
                        : new TokenRequest.Builder(
                                endpoints.token(), new ClientSecretBasic(id, new Secret(client.secret())), code))
                .build();
    }

    /** Sign-ins are rare, so the keys are fetched each time, and one that was withdrawn counts no longer. */
    private IDTokenClaimsSet validate(Endpoints endpoints, Client client, String text, String nonce)
            throws IOException, java.text.ParseException, BadJOSEException, JOSEException {
        SignedJWT token = SignedJWT.parse(text);
        // Google documents that it may leave out the scheme.
        boolean bare = provider.kind() == Provider.Kind.GOOGLE
                && provider.host().equals(token.getJWTClaimsSet().getIssuer());
        return new IDTokenValidator(
                        new Issuer(bare ? provider.host() : provider.issuer()),
                        new ClientID(client.id()),
                        new JWSVerificationKeySelector<>(
                                ALGORITHMS, new ImmutableJWKSet<>(JWKSet.parse(get(endpoints.keys(), Map.of())))),
                        null)
                .validate(token, new Nonce(nonce));
    }

    private UserInfo userInfo(URI endpoint, AccessToken access, IDTokenClaimsSet token)
            throws IOException, ParseException {
        UserInfo info = UserInfo.parse(get(endpoint, Map.of("Authorization", List.of(access.toAuthorizationHeader()))));
        if (!token.getSubject().equals(info.getSubject())) {
            throw notConfirmed("the user info is of another account than the ID token");
        }
        return info;
    }

    private String get(URI url, Map<String, List<String>> headers) throws Failure {
        DefaultResourceRetriever retriever =
                new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_BYTES, true, sockets);
        retriever.setHeaders(headers);
        try {
            return retriever.retrieveResource(url.toURL()).getContent();
        } catch (IOException e) {
            String reason =
                    e instanceof FileNotFoundException ? "it has no such page" : printable(Failure.rootMessage(e));
            throw new Failure(ErrorCode.BAD_SERVER, url + " cannot be fetched (" + reason + ")", e);
        }
    }

    private static String printable(String text) {
        return OAuthError.of(text, "", List.of()).code();
    }

    private static SignOnRefused notConfirmed(String detail) {
        return new SignOnRefused(SignOnRefusal.NOT_CONFIRMED, detail);
    }
}
