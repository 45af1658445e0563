package org.pairmail.credentials;

import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.State;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import java.net.URI;

/**
 * The start of OpenID Connect's code flow with PKCE, alike for a device and for the console.
 *
 * @param maxAge in seconds, or 0 to take any login
 */
public record SignOnRequest(URI endpoint, String client, int maxAge, URI redirect) {
    /** The page for the browser. {@code hint} is the address that is expected to sign in, or empty. */
    public URI page(String state, String nonce, String verifier, String hint) {
        return new AuthenticationRequest.Builder(
                        ResponseType.CODE, new Scope("openid", "email", "profile"), new ClientID(client), redirect)
                .endpointURI(endpoint)
                .state(new State(state))
                .nonce(new Nonce(nonce))
                .codeChallenge(new CodeVerifier(verifier), CodeChallengeMethod.S256)
                .maxAge(maxAge == 0 ? -1 : maxAge)
                .loginHint(hint.isEmpty() ? null : hint)
                .build()
                .toURI();
    }
}
