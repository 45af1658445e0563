package org.pairmail.engine.net;

import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.openid.connect.sdk.Prompt;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.function.Consumer;
import org.pairmail.engine.mail.Progress;
import org.pairmail.engine.vault.Account;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** OAuth2's authorisation code flow with PKCE, in the user's own browser and back to a port on loopback (RFC 8252). */
public final class SignIn {
    static final String CHECK_CLIENT = "ask your administrator to check the OAuth2 client";

    private SignIn() {}

    /** Waits for the user. {@code browser} is given the page to show. */
    public static Account.Login run(
            Account.OAuthClient client, String user, String authorities, Consumer<URI> browser, Progress waiting)
            throws IOException {
        CodeVerifier verifier = new CodeVerifier();
        try (LoopbackRedirect back = new LoopbackRedirect("/", List.of())) {
            AuthorizationRequest.Builder request = new AuthorizationRequest.Builder(
                            ResponseType.CODE, new ClientID(client.id()))
                    .endpointURI(client.authorization())
                    .redirectionURI(back.uri())
                    .scope(Scope.parse(client.scope()))
                    .state(back.state)
                    .codeChallenge(verifier, CodeChallengeMethod.S256)
                    .customParameter("login_hint", user);
            // Google gives a refresh token only with a fresh consent. At Microsoft, asking for that would shut out
            // the users whose administrator consents for them.
            if (Provider.GOOGLE_LOGIN_HOST.equalsIgnoreCase(
                    client.authorization().getHost())) {
                request.prompt(new Prompt(Prompt.Type.CONSENT));
            }
            browser.accept(request.build().toURI());
            RefreshToken token = AccessTokens.request(
                            client,
                            new AuthorizationCodeGrant(back.awaitCode(waiting), back.uri(), verifier),
                            authorities)
                    .getRefreshToken();
            if (token == null) {
                throw new Failure(
                        ErrorCode.LOGIN_REFUSED,
                        "the provider gave no refresh token; the organisation's registration must allow offline access");
            }
            return new Account.Login(user, token.getValue(), client);
        }
    }
}
