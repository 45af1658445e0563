package org.pairmail.kdc.console.accounts;

import static j2html.TagCreator.input;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.webauthn4j.WebAuthnManager;
import com.webauthn4j.converter.AttestedCredentialDataConverter;
import com.webauthn4j.converter.util.ObjectConverter;
import com.webauthn4j.credential.CredentialRecordImpl;
import com.webauthn4j.data.AuthenticationData;
import com.webauthn4j.data.AuthenticationParameters;
import com.webauthn4j.data.AuthenticationRequest;
import com.webauthn4j.data.PublicKeyCredentialParameters;
import com.webauthn4j.data.PublicKeyCredentialType;
import com.webauthn4j.data.RegistrationData;
import com.webauthn4j.data.RegistrationParameters;
import com.webauthn4j.data.RegistrationRequest;
import com.webauthn4j.data.attestation.authenticator.AttestedCredentialData;
import com.webauthn4j.data.attestation.authenticator.AuthenticatorData;
import com.webauthn4j.data.attestation.statement.COSEAlgorithmIdentifier;
import com.webauthn4j.data.client.Origin;
import com.webauthn4j.data.client.challenge.DefaultChallenge;
import com.webauthn4j.server.ServerProperty;
import j2html.tags.DomContent;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.pairmail.core.io.Primitives;
import org.pairmail.kdc.ConsoleSessions;
import org.pairmail.kdc.SignInMethods;
import org.pairmail.kdc.console.web.Form;
import org.pairmail.kdc.console.web.Request;
import org.pairmail.kdc.console.web.Response;
import org.pairmail.kdc.store.AdministratorRow;
import org.pairmail.kdc.store.AdministratorRows;
import org.pairmail.kdc.store.ConsoleTokens;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;
import org.pairmail.support.Tokens;

/** WebAuthn's two ceremonies. A passkey is discoverable and verifies its user, so signing in needs no name or password. */
final class Passkeys {
    private static final Duration CHALLENGE_LASTS = Duration.ofMinutes(5);
    private static final int MAX_NAME_LENGTH = 60;
    private static final List<COSEAlgorithmIdentifier> ALGORITHMS =
            List.of(COSEAlgorithmIdentifier.ES256, COSEAlgorithmIdentifier.EdDSA, COSEAlgorithmIdentifier.RS256);

    /** Any make of authenticator will do, so no attestation is asked for or checked. */
    private static final WebAuthnManager WEBAUTHN = WebAuthnManager.createNonStrictWebAuthnManager();

    private static final AttestedCredentialDataConverter CREDENTIALS =
            new AttestedCredentialDataConverter(new ObjectConverter());
    private static final ObjectMapper JSON = new ObjectMapper();

    private Passkeys() {}

    /** Ends a form that the script fills with the authenticator's answer to a challenge from {@code optionsPath}. */
    static DomContent submit(Form form, String optionsPath, String button) {
        Stream.of("challenge", "credential", "client", "attestation", "authenticator", "signature")
                .forEach(name -> form.add(input().withType("hidden").withName(name)));
        return form.submit(button).withData("passkey", optionsPath);
    }

    static Response creationOptions(Request request) throws IOException {
        new SignInMethods(request.kdc, request.source)
                .checkMayAdd(request.session().orElseThrow());
        nameIn(request);
        String address = request.administrator().address();
        ObjectNode options = newOptions(request, address).put("attestation", "none");
        options.putObject("rp").put("id", request.site.url().getHost()).put("name", "Pairmail");
        // With the server's pin, so that two consoles on one host do not replace each other's passkeys.
        options.putObject("user")
                .put("id", Tokens.base64(Primitives.sha256((request.kdc.tlsPin() + address).getBytes(UTF_8))))
                .put("name", address)
                .put("displayName", address);
        options.putObject("authenticatorSelection")
                .put("residentKey", "required")
                .put("userVerification", "required");
        ArrayNode algorithms = options.putArray("pubKeyCredParams");
        ALGORITHMS.forEach(
                algorithm -> algorithms.addObject().put("type", "public-key").put("alg", algorithm.getValue()));
        ArrayNode known = options.putArray("excludeCredentials");
        for (AdministratorRows.Passkey key :
                request.kdc.database.read(transaction -> transaction.administrators.passkeysOf(address))) {
            known.addObject()
                    .put("type", "public-key")
                    .put("id", Tokens.base64(credentialOf(key).getCredentialId()));
        }
        return Response.of("application/json", JSON.writeValueAsBytes(options));
    }

    static void add(Request request) throws IOException {
        String name = nameIn(request);
        String address = request.administrator().address();
        ServerProperty expected =
                request.kdc.database.write(transaction -> takeChallenge(request, transaction, address));
        List<PublicKeyCredentialParameters> allowed = ALGORITHMS.stream()
                .map(algorithm -> new PublicKeyCredentialParameters(PublicKeyCredentialType.PUBLIC_KEY, algorithm))
                .toList();
        AdministratorRows.Passkey key;
        try {
            RegistrationData data = WEBAUTHN.verify(
                    new RegistrationRequest(bytesOf(request, "attestation"), bytesOf(request, "client")),
                    new RegistrationParameters(expected, allowed, true));
            AuthenticatorData<?> made =
                    requireNonNull(data.getAttestationObject()).getAuthenticatorData();
            AttestedCredentialData credential = requireNonNull(made.getAttestedCredentialData());
            Instant now = request.kdc.clock.instant();
            key = new AdministratorRows.Passkey(
                    Tokens.sha256(credential.getCredentialId()),
                    address,
                    name,
                    Tokens.base64(CREDENTIALS.convert(credential)),
                    made.getSignCount(),
                    now,
                    now);
        } catch (RuntimeException e) {
            throw new Failure(
                    ErrorCode.REFUSED, "the new passkey does not verify; try again, or with another device", e);
        }
        new SignInMethods(request.kdc, request.source)
                .addPasskey(request.session().orElseThrow(), key);
    }

    static Response requestOptions(Request request) throws IOException {
        new ConsoleSessions(request.kdc).chargeStranger(request.source);
        ObjectNode options = newOptions(request, "")
                .put("rpId", request.site.url().getHost())
                .put("userVerification", "required");
        return Response.of("application/json", JSON.writeValueAsBytes(options));
    }

    /** In the transaction that begins the session, so that the challenge and the counter count once on all servers. */
    static AdministratorRow check(Request request, Transaction transaction) throws Failure {
        ServerProperty expected = takeChallenge(request, transaction, "");
        byte[] id = bytesOf(request, "credential");
        Failure unknown = new Failure(
                ErrorCode.REFUSED,
                "this console does not know that passkey; use another, or ask an owner for a new link");
        AdministratorRows.Passkey key =
                transaction.administrators.passkey(Tokens.sha256(id)).orElseThrow(() -> unknown);
        CredentialRecordImpl stored = new CredentialRecordImpl(
                null, true, null, null, key.counter(), credentialOf(key), null, null, null, null);
        AuthenticationData data;
        try {
            data = WEBAUTHN.verify(
                    new AuthenticationRequest(
                            id,
                            bytesOf(request, "authenticator"),
                            bytesOf(request, "client"),
                            bytesOf(request, "signature")),
                    new AuthenticationParameters(expected, stored, null, true));
        } catch (RuntimeException e) {
            throw new Failure(ErrorCode.REFUSED, "the passkey's answer does not verify; try again", e);
        }
        transaction.administrators.put(
                key.used(requireNonNull(data.getAuthenticatorData()).getSignCount(), transaction.now));
        return transaction.administrators.find(key.address()).orElseThrow(() -> unknown);
    }

    /** The token's hexadecimal digits are also base64url, which is how browser and server both read them. */
    private static ObjectNode newOptions(Request request, String address) throws IOException {
        String challenge = request.kdc.database.write(transaction ->
                transaction.consoleTokens.add(ConsoleTokens.Kind.CHALLENGE, address, CHALLENGE_LASTS, ""));
        return JSON.createObjectNode().put("challenge", challenge).put("timeout", CHALLENGE_LASTS.toMillis());
    }

    private static ServerProperty takeChallenge(Request request, Transaction transaction, String address)
            throws Failure {
        if (!request.isChecked("challenge")) {
            throw new Failure(ErrorCode.BAD_REQUEST, "passkeys need JavaScript; allow it for this site");
        }
        if (transaction
                .consoleTokens
                .take(ConsoleTokens.Kind.CHALLENGE, request.field("challenge"))
                .filter(token -> token.address().equals(address))
                .isEmpty()) {
            throw new Failure(ErrorCode.REFUSED, "that took too long, or was sent twice; try again");
        }
        return ServerProperty.builder()
                .origin(new Origin(request.site.url().toString()))
                .rpId(request.site.url().getHost())
                .challenge(new DefaultChallenge(bytesOf(request, "challenge")))
                .build();
    }

    private static String nameIn(Request request) throws Failure {
        String name = request.field("name").replaceAll("[\\p{C}\\p{Z}]+", " ").strip();
        if (name.length() > MAX_NAME_LENGTH) {
            throw new Failure(
                    ErrorCode.BAD_REQUEST, "a passkey's name has a limit of " + MAX_NAME_LENGTH + " characters");
        }
        return name.isEmpty() ? "Passkey" : name;
    }

    private static AttestedCredentialData credentialOf(AdministratorRows.Passkey key) throws Failure {
        return CREDENTIALS.convert(Tokens.fromBase64(key.credential()));
    }

    private static byte[] bytesOf(Request request, String field) throws Failure {
        return Tokens.fromBase64(request.field(field));
    }
}
