package org.pairmail.kdc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import org.pairmail.core.Address;
import org.pairmail.credentials.SignOnRequest;
import org.pairmail.kdc.signon.Identity;
import org.pairmail.kdc.signon.ProviderClient;
import org.pairmail.kdc.signon.SignOnRefused;
import org.pairmail.kdc.signon.SignOnSettings;
import org.pairmail.kdc.store.Invitations;
import org.pairmail.kdc.store.Limit;
import org.pairmail.kdc.store.Transaction;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.SignOnOffer;
import org.pairmail.support.Tokens;

/** Single sign-on, for devices and for the console. It keeps nothing between a sign-in's steps, so any server can take each. */
public final class SignOn {
    /** In the audit log, for whatever binds an address or opens it. */
    public static final String ACTION = "sign-on";

    /** Long enough to sign in at further holders. */
    private static final Duration VALIDITY = Duration.ofHours(1);

    /** For the whole process. A slow provider must not take up the threads that serve keys. */
    private static final Semaphore PLACES = new Semaphore(16);

    private final Kdc kdc;
    private final ServerSecrets secrets;
    private final RequestGuard guard;

    public SignOn(Kdc kdc, ServerSecrets secrets, RequestGuard guard) {
        this.kdc = kdc;
        this.secrets = secrets;
        this.guard = guard;
    }

    /** Empty while sign-on is off. */
    public Optional<SignOnOffer> offer(String source) throws IOException {
        return guard.pass(source, context -> SignOnSettings.in(context.transaction))
                .map(settings -> offerOf(kdc, settings));
    }

    static SignOnOffer offerOf(Kdc kdc, SignOnSettings settings) {
        return new SignOnOffer(
                kdc.realm.id(),
                kdc.tlsPin(),
                settings.provider().host(),
                settings.endpoints().authorization(),
                settings.devices().id(),
                settings.provider().maxAge(),
                settings.ports());
    }

    /** Trades the code that came to a device's port for an invitation. */
    public Invitation redeem(String source, Address typed, String code, String verifier, int port) throws IOException {
        SignOnSettings settings = begin(source);
        SignOnLink link = new SignOnLink(kdc.url(), kdc.realm.id(), kdc.tlsPin());
        Identity identity;
        try {
            identity = identify(
                    settings,
                    settings.devices(),
                    new ProviderClient.Grant(code, verifier, link.redirect(port), link.nonce(verifier)));
        } catch (SignOnRefused refused) {
            throw guard.record(source, refusalOf(refused, typed.toString()));
        }
        return guard.pass(source, context -> {
            Transaction transaction = context.transaction;
            if (!SignOnSettings.in(transaction).equals(Optional.of(settings))) {
                throw off();
            }
            String person = new SignOnPolicy(kdc, context).admit(identity, typed);
            transaction.invitations.removeFor(person, Invitations.BY_SIGN_ON);
            return kdc.newInvitation(
                            transaction,
                            context.actor(),
                            new Invitations.Row(person, Invitations.BY_SIGN_ON, transaction.now.plus(VALIDITY)))
                    .withName(identity.name());
        });
    }

    /** Where an administrator's browser goes. {@code verifier} is a secret that stays with that browser, in a cookie. */
    public URI consolePage(URI redirect, String verifier) throws IOException {
        SignOnSettings settings = kdc.database.read(SignOnSettings::in).orElseThrow(SignOn::off);
        return new SignOnRequest(
                        settings.endpoints().authorization(),
                        consoleClient(settings).id(),
                        settings.provider().maxAge(),
                        redirect)
                .page(consoleState(verifier), consoleNonce(verifier), verifier, "");
    }

    /** Which the provider's answer has to carry, or it is for another browser. */
    public static String consoleState(String verifier) {
        return Tokens.hash("pairmail/1 console state " + verifier);
    }

    private String consoleNonce(String verifier) {
        return Tokens.hash("pairmail/1 console sign-on " + kdc.realm.id() + " " + kdc.tlsPin() + " " + verifier);
    }

    /** Who has signed in. Whether that is an administrator is for the caller to decide. */
    public Identity identifyAtConsole(String source, URI redirect, String code, String verifier) throws IOException {
        SignOnSettings settings = begin(source);
        try {
            return identify(
                    settings,
                    consoleClient(settings),
                    new ProviderClient.Grant(code, verifier, redirect, consoleNonce(verifier)));
        } catch (SignOnRefused refused) {
            guard.record(source, refusalOf(refused, ""));
            throw refused;
        }
    }

    private static SignOnSettings.Client consoleClient(SignOnSettings settings) throws Refusal {
        return Optional.ofNullable(settings.console()).orElseThrow(SignOn::off);
    }

    /** Each try costs a request to the provider, so it counts against the stranger's limit before that. */
    private SignOnSettings begin(String source) throws IOException {
        return guard.pass(source, context -> {
            SignOnSettings settings = SignOnSettings.in(context.transaction).orElseThrow(SignOn::off);
            context.charge(Limit.STRANGER, source);
            return settings;
        });
    }

    private Identity identify(SignOnSettings settings, SignOnSettings.Client client, ProviderClient.Grant grant)
            throws IOException {
        if (!PLACES.tryAcquire()) {
            throw Refusal.busy();
        }
        try {
            return new ProviderClient(settings.provider()).identify(settings.endpoints(), opened(client), grant);
        } finally {
            PLACES.release();
        }
    }

    private SignOnSettings.Client opened(SignOnSettings.Client client) throws IOException {
        ByteArrayOutputStream secret = new ByteArrayOutputStream();
        if (!client.secret().isEmpty()) {
            secrets.open(new ByteArrayInputStream(Base64.getDecoder().decode(client.secret())), secret);
        }
        return new SignOnSettings.Client(client.id(), secret.toString(UTF_8));
    }

    private static Refusal refusalOf(SignOnRefused refused, String address) {
        return SignOnPolicy.refusal(refused.refusal, address, String.valueOf(refused.getMessage()));
    }

    private static Refusal off() {
        return new Refusal(Refusal.Kind.NO_SELF_SERVICE, "single sign-on is off");
    }
}
