package org.pairmail.protocol.client;

import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import javax.net.ssl.SSLSocketFactory;
import org.pairmail.core.Address;
import org.pairmail.core.Options;
import org.pairmail.core.Realm;
import org.pairmail.core.split.Roster;
import org.pairmail.protocol.Invitation;
import org.pairmail.protocol.KdcProtocol;
import org.pairmail.protocol.SignOnLink;
import org.pairmail.protocol.SignOnOffer;
import org.pairmail.protocol.SignOnRefusal;
import org.pairmail.support.ErrorCode;
import org.pairmail.support.Failure;

/** The requests of single sign-on, to the one key server that a link pins. */
public final class SignOnClient {
    private static final String REFUSED = "the key server refused the sign-in; ask your administrator";

    private final SignOnLink server;
    private final HttpsClient https;

    /** What one holder has said. With neither an offer nor a failure, its sign-on is off. */
    public record HolderOffer(
            String holder, SignOnLink server, Optional<SignOnOffer> offer, Optional<Failure> failure) {}

    public SignOnClient(SignOnLink server) {
        this.server = server;
        https = new HttpsClient(new PinnedSocketFactory(server.tlsPin()::equals), Map.of());
    }

    /** A realm file has no pin, so a single key server gives its own, under a certificate that an authority vouches for. */
    public static Optional<SignOnLink> linkAt(URI kdc, String realmId, SSLSocketFactory trustingAuthorities)
            throws IOException {
        return offerAt(kdc, new HttpsClient(trustingAuthorities, Map.of()))
                .map(offer -> new SignOnLink(kdc, realmId, offer.tlsPin()));
    }

    /** Asks all at once, so that one which hangs holds up no other. */
    public static List<HolderOffer> offersIn(Roster roster, Duration patience) {
        List<CompletableFuture<HolderOffer>> asked = roster.holders().stream()
                .map(holder -> ask(
                        holder.name(),
                        new SignOnLink(holder.url(), roster.realm().id(), holder.pin()),
                        patience))
                .toList();
        return asked.stream().map(CompletableFuture::join).toList();
    }

    private static CompletableFuture<HolderOffer> ask(String holder, SignOnLink server, Duration patience) {
        Function<Failure, HolderOffer> failed =
                failure -> new HolderOffer(holder, server, Optional.empty(), Optional.of(failure));
        CompletableFuture<HolderOffer> answer = new CompletableFuture<>();
        Thread thread = new Thread(
                () -> {
                    try {
                        answer.complete(
                                new HolderOffer(holder, server, new SignOnClient(server).offer(), Optional.empty()));
                    } catch (IOException | RuntimeException e) {
                        answer.complete(failed.apply(Failure.of(e)));
                    }
                },
                "sign-on offer");
        thread.setDaemon(true);
        thread.start();
        return answer.completeOnTimeout(
                failed.apply(new Failure(
                        ErrorCode.KDC_UNREACHABLE, server.kdc() + " did not answer in time; try again later")),
                patience.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Empty while sign-on is off there. */
    public Optional<SignOnOffer> offer() throws IOException {
        Optional<SignOnOffer> offer = offerAt(server.kdc(), https);
        if (offer.isPresent()) {
            checkRealm(offer.get().realmId());
        }
        return offer;
    }

    private static Optional<SignOnOffer> offerAt(URI kdc, HttpsClient https) throws IOException {
        HttpsClient.Reply reply = https.send("GET", kdc.resolve(SignOnOffer.PATH), Map.of());
        return reply.status() == 404 || reply.text().strip().equals("off")
                ? Optional.empty()
                : Optional.of(SignOnOffer.parse(KdcClient.accepted(reply, REFUSED)));
    }

    public Realm realm(Options options) throws IOException {
        Realm realm = Realm.parse(
                KdcClient.accepted(https.send("GET", server.kdc().resolve(KdcProtocol.WELL_KNOWN), Map.of()), REFUSED),
                options);
        checkRealm(realm.id());
        return realm;
    }

    private void checkRealm(String id) throws Failure {
        if (!id.equals(server.realmId())) {
            throw new Failure(
                    ErrorCode.UNTRUSTED_SERVER,
                    server.kdc() + " is the key server of another realm; tell your administrator");
        }
    }

    /** Trades the provider's code for an invitation. After a change of name, that is for the person's first address. */
    public Invitation redeem(Address address, String code, String verifier, int port) throws IOException {
        HttpsClient.Reply reply = https.send(
                "POST",
                server.kdc().resolve(SignOnOffer.PATH + "/code"),
                Map.of(
                        "address",
                        address.toString(),
                        "code",
                        code,
                        "verifier",
                        verifier,
                        "port",
                        Integer.toString(port)));
        for (SignOnRefusal refusal : SignOnRefusal.values()) {
            if (reply.text().strip().equals(ErrorCode.REFUSED + ": " + refusal.word())) {
                throw refusal.failure();
            }
        }
        Invitation given = Invitation.parse(KdcClient.accepted(reply, REFUSED));
        // The server must not lead the device to any other.
        return new Invitation(server.kdc(), server.realmId(), server.tlsPin(), given.address(), given.secret())
                .withName(given.name());
    }
}
